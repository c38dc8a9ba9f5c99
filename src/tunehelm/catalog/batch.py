"""What one file said, in columns. Readers make batches, and the store keeps them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, numbered
from tunehelm.catalog.mentions import Mention

# The source that all of a user's plain tables share, so that their ids join up.
TABLES = "tables"
# The source of what listeners do in tunehelm's own radio and player.
LIVE = "radio"
# The source of the listens that scrobblers send to the server.
SCROBBLES = "scrobbles"
# The sources of all music folders, and of all playlist files.
FILES = "files"
PLAYLIST_FILES = "playlist-files"
# Streaming services count a play from 30 seconds.
SKIP_UNDER_MS = 30_000


class Outcome(IntEnum):
    PLAYED = 0
    SKIPPED = 1


@dataclass(frozen=True)
class Playlists:
    ids: Sequence[str]
    names: Sequence[str]
    tracks: Ragged
    ordered: Sequence[bool]  # whether the order means anything
    owner: str | None = None  # the listener whose export or login they came from


@dataclass(frozen=True)
class Listens:
    listeners: Ints
    tracks: Ints
    times: Floats  # Unix seconds, at the start
    outcomes: Floats  # NaN where the source did not say
    ms_played: Floats  # NaN where the source did not say
    shuffled: Floats | None = None  # 1, 0, or NaN where the source did not say


@dataclass(frozen=True)
class Tallies:
    """One number for a listener and a track: their plays, or their rating."""

    listeners: Ints
    tracks: Ints
    values: Floats

    def summed(self) -> "Tallies":
        """With one row for each pair of listener and track."""
        width = int(self.tracks.max(initial=0)) + 1
        keys = self.listeners.astype(np.int64) * width + self.tracks
        pairs, pair_of = numbered(keys)
        sums = np.bincount(pair_of, self.values, len(pairs)).astype(np.float64)
        return Tallies(pairs // width, pairs % width, sums)


@dataclass
class Count:
    """How the rows of one kind compared with what the store held."""

    added: int = 0
    updated: int = 0
    known: int = 0

    def __add__(self, other: "Count") -> "Count":
        return Count(
            self.added + other.added, self.updated + other.updated, self.known + other.known
        )


@dataclass
class Report:
    """What a reader has to tell the user about a file."""

    left_out: Counter[str] = field(default_factory=Counter)  # rows, by reason
    notes: list[str] = field(default_factory=list)
    counts: dict[str, Count] = field(default_factory=dict)  # of kinds that a batch does not hold

    def leave_out(self, reason: str, rows: int = 1) -> None:
        if rows:
            self.left_out[reason] += int(rows)


@dataclass
class Batch:
    """Tracks are places in `mentions`, whose ids are distinct; listeners, in `listeners`."""

    path: Path
    format: str
    source: str  # ids mean the same thing exactly where they share a source
    mentions: Sequence[Mention] = ()
    listeners: Sequence[str] = ()  # "" where the file does not say whose a row is
    playlists: Playlists | None = None
    listens: Listens | None = None
    play_counts: Tallies | None = None
    skip_counts: Tallies | None = None
    ratings: Tallies | None = None  # from -1, a dislike or one star, to 1, a like or five stars
    timbres: Ints | None = None  # for each mention, a row of `Timbres.frames`
    report: Report = field(default_factory=Report)
    # For a table that only makes sense as an update: why it is refused if it updates no track.
    refusal_unless_known: str = ""
