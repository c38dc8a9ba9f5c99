"""Everything that a method may learn from, as arrays of track rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, Keys, Ragged, Texts, numbered, offsets_of
from tunehelm.catalog.kinds import kinds_of
from tunehelm.catalog.sounds import Sounds
from tunehelm.catalog.timbres import Timbres
from tunehelm.catalog.tracks import Catalog

NOBODY = -1
# The listener whom a request or an import means when it names none.
OWNER = "me"
# Beyond this, that one listener played two tracks says little about how they go together.
COUNTED_LIST_LENGTH = 200
DAY_SECONDS = 86_400
# A play fades in two parts: this month's mood, and this year's taste. Its age is measured back
# from the listener's latest play, since an export may be months old.
HALF_LIFE_DAYS, FADING_SHARES = (14, 100), (0.97, 0.027)
UNDATED_PLAY = 0.05


@dataclass(frozen=True)
class Sequences:
    """Playlists and listening sessions. Skipped tracks are not in them."""

    tracks: Ragged
    times: Floats  # Unix seconds for each of `tracks.values`; NaN in a playlist
    ordered: Bools  # whether the order means anything
    listeners: Ints  # whose session it is; NOBODY for a playlist
    ids: Texts  # a playlist's own id; empty for a session
    names: Texts

    @classmethod
    def playlists(cls, rows: Sequence[Sequence[int] | Ints], *, ordered: bool = True) -> Self:
        """Playlists that are known by their number."""
        tracks = Ragged.of(rows)
        numbers = Texts.of(str(number) for number in range(len(rows)))
        times = np.full(len(tracks.values), np.nan)
        nobody = np.full(len(rows), NOBODY, np.int32)
        return cls(tracks, times, np.full(len(rows), ordered), nobody, numbers, numbers)

    def __len__(self) -> int:
        return len(self.tracks)

    def playlist_rows(self) -> Ints:
        return np.flatnonzero(self.listeners == NOBODY)

    def keeping(self, entries: Bools) -> Self:
        """The same sequences with only some of their entries. Some may become empty."""
        offsets = offsets_of(entries.astype(np.int8))[self.tracks.offsets]
        tracks = Ragged(offsets, self.tracks.values[entries])
        return replace(self, tracks=tracks, times=self.times[entries])


@dataclass(frozen=True)
class PlayCounts:
    """Plays that have no time, and so belong to no session."""

    listeners: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    tracks: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    plays: Floats = field(default_factory=lambda: np.zeros(0, np.float32))


@dataclass(frozen=True)
class Marks:
    """Plays, skips or ratings. Rows are in order of listener, and then of time."""

    listeners: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    tracks: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    values: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    times: Floats = field(default_factory=lambda: np.zeros(0))  # NaN, and last, where undated

    def rows(self, which: Bools | slice) -> "Marks":
        return Marks(
            self.listeners[which], self.tracks[which], self.values[which], self.times[which]
        )

    def by(self, listener: int) -> "Marks":
        # As the array's own type, or NumPy would convert the whole array to compare.
        ends = np.array([listener, listener + 1], self.listeners.dtype)
        return self.rows(slice(*np.searchsorted(self.listeners, ends)))


@dataclass(frozen=True)
class Heard:
    """What each listener has played, from their sessions and play counts together."""

    tracks: Ragged  # a row for each listener, in rising order
    plays: Floats
    last_times: Floats  # Unix seconds; NaN where no play has a time
    lasting: Floats  # the plays, each faded by its age
    hours: Floats  # (pairs, 2): the sum of `clock_hands` over the plays

    def span(self, listener: int) -> slice:
        """Where a listener's rows are. NOBODY has none."""
        return slice(0) if listener == NOBODY else self.tracks.span(listener)


@dataclass(frozen=True)
class Dataset:
    catalog: Catalog
    sequences: Sequences
    listeners: Keys = field(default_factory=lambda: Keys.of([]))
    play_counts: PlayCounts = field(default_factory=PlayCounts)
    skips: Marks = field(default_factory=Marks)  # a value is how many skips the row stands for
    ratings: Marks = field(default_factory=Marks)  # one for a listener and a track, from -1 to 1
    sounds: Sounds | None = None
    timbres: Timbres | None = None  # from the Million Song Dataset

    def keeping(self, entries: Bools) -> Self:
        """The same library with only some of its sequences' entries."""
        return replace(self, sequences=self.sequences.keeping(entries))

    @cached_property
    def occurrences(self) -> Floats:
        """How often each track was listed or played."""
        size = len(self.catalog)
        listed = np.bincount(self.sequences.tracks.values, minlength=size)
        counted = np.bincount(self.play_counts.tracks, self.play_counts.plays, size)
        return (listed + counted).astype(np.float32)

    @cached_property
    def heard(self) -> Heard:
        sequences, counts, size = self.sequences, self.play_counts, max(len(self.catalog), 1)
        whose = sequences.listeners.repeat(sequences.tracks.lengths)
        listened = whose != NOBODY
        listeners = np.concatenate([whose[listened], counts.listeners]).astype(np.int64)
        tracks = np.concatenate([sequences.tracks.values[listened], counts.tracks])
        pairs, pair_of = numbered(listeners * size + tracks)
        times, whose, dated = sequences.times[listened], whose[listened], pair_of[: listened.sum()]
        undated = np.bincount(pair_of[len(dated) :], counts.plays, len(pairs))
        last_times, latest = np.full(len(pairs), np.nan), np.full(len(self.listeners), np.nan)
        np.fmax.at(last_times, dated, times)
        np.fmax.at(latest, pairs // size, last_times)
        lasting = np.bincount(dated, faded(latest[whose] - times), len(pairs))
        hours = [np.bincount(dated, hand, len(pairs)) for hand in clock_hands(times).T]
        return Heard(
            Ragged.grouped(pairs // size, pairs % size, len(self.listeners)),
            (np.bincount(dated, minlength=len(pairs)) + undated).astype(np.float32),
            last_times,
            (lasting + UNDATED_PLAY * undated).astype(np.float32),
            np.stack(hours, 1).astype(np.float32),
        )

    @cached_property
    def kinds(self) -> dict[str, Bools]:
        return kinds_of(self.catalog)

    @cached_property
    def stand_ins(self) -> Ints:
        """Each track itself; or, if no mix can hold it, a version of its song that one can."""
        songs, offered = self.catalog.songs, self.catalog.offered
        by_song = np.full(len(songs), -1, np.int32)
        most_played_last = offered[np.argsort(self.occurrences[offered], kind="stable")]
        by_song[songs[most_played_last]] = most_played_last
        tracks = np.where(by_song[songs] < 0, np.arange(len(songs), dtype=np.int32), by_song[songs])
        tracks[offered] = offered
        return tracks

    def lists(self) -> tuple[Ragged, Bools]:
        """The sequences, then each listener's most counted tracks; and which are ordered."""
        sequences, counts = self.sequences, self.play_counts
        most_first = np.argsort(-counts.plays, kind="stable")
        counted = Ragged.grouped(
            counts.listeners[most_first], counts.tracks[most_first], len(self.listeners)
        ).heads(COUNTED_LIST_LENGTH)
        lengths = np.concatenate([sequences.tracks.lengths, counted.lengths])
        tracks = Ragged(offsets_of(lengths), np.append(sequences.tracks.values, counted.values))
        return tracks, np.append(sequences.ordered, np.zeros(len(counted), bool))

    def plays_by(self, listener: int) -> Floats:
        """How often this listener played each track of the catalogue."""
        plays = np.zeros(len(self.catalog), np.float32)
        if listener != NOBODY:
            heard = self.heard
            plays[heard.tracks[listener]] = heard.plays[heard.tracks.span(listener)]
        return plays


def faded(age_seconds: Floats) -> Floats:
    """What a play of this age still says of someone's taste, from 1 down."""
    days = np.nan_to_num(age_seconds) / DAY_SECONDS
    lost = 1 - 0.5 ** (np.asarray(days)[..., None] / HALF_LIFE_DAYS)
    return 1 - lost @ FADING_SHARES


def clock_hands(times: Floats | float) -> Floats:
    """The hour of day in UTC as a unit vector, so that no time zone is needed; zero if unknown."""
    angles = (np.floor(np.asarray(times) / 3600) % 24 * (np.pi / 12)).astype(np.float32)
    return np.nan_to_num(np.stack([np.cos(angles), np.sin(angles)], -1))
