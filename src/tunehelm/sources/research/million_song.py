"""The Million Song Dataset's HDF5 files (Bertin-Mahieux and others 2011): names and timbre.

A file has a row for each song in the tables metadata/songs and analysis/songs. The songs' segments
lie end to end in analysis/segments_timbre, and idx_segments_timbre says where each song's begin.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.batch import Batch, Report
from tunehelm.catalog.mentions import Mention
from tunehelm.catalog.names import split_credits
from tunehelm.catalog.records import Standing
from tunehelm.catalog.sounds import TIMBRES
from tunehelm.catalog.timbres import SEGMENTS, TIMBRE_STEPS
from tunehelm.extras import needs_extra
from tunehelm.sources.names import plain_name
from tunehelm.sources.research.taste_profile import SOURCE
from tunehelm.sources.text import UnknownFormatError, UnreadableError

START = b"\x89HDF\r\n\x1a\n"
# In one batch, and in one file. A song takes 6 kB.
MOST_SONGS = 20_000
_NAMES = "song_id", "title", "artist_name", "release"


class SongFiles:
    """The songs of many files, which are written together since most files hold only one."""

    def __init__(self) -> None:
        self.paths: list[Path] = []
        self._songs: dict[str, tuple[Mention, Ints]] = {}
        self._report = Report()

    @property
    def is_full(self) -> bool:
        return len(self._songs) >= MOST_SONGS

    def read(self, path: Path, shown_as: Path) -> None:
        for mention, frames in _read(path):
            if not (mention.id and mention.title):
                self._report.leave_out("no song id or no title")
            elif frames is None:
                self._report.leave_out("no timbre")
            elif mention.id in self._songs:
                self._report.leave_out("another track of the same song")
            else:
                self._songs[mention.id] = mention, frames
        self.paths.append(shown_as)

    def batch(self, path: Path) -> Batch:
        """Its ids are the Taste Profile's, so play counts join up in either order of import."""
        mentions = [mention for mention, _ in self._songs.values()]
        frames = np.array([frames for _, frames in self._songs.values()], np.int8)
        format_ = "Million Song Dataset"
        return Batch(path, format_, SOURCE, mentions, report=self._report, timbres=frames)


def _read(path: Path) -> list[tuple[Mention, Ints | None]]:
    try:
        import h5py
    except ImportError:
        raise UnreadableError(needs_extra("An HDF5 file", "msd")) from None
    try:
        with h5py.File(path, "r", locking=False) as file:
            return list(_songs(file))
    except UnreadableError:
        raise
    except (OSError, KeyError, ValueError, TypeError, IndexError, AttributeError) as error:
        raise UnreadableError(f"It is damaged ({error}). Download it again.") from error


def _songs(file: Any) -> Iterator[tuple[Mention, Ints | None]]:
    if "metadata/songs" not in file or "analysis/songs" not in file:
        raise UnknownFormatError("It is an HDF5 file, but not one of the Million Song Dataset's.")
    if "analysis/segments_timbre" not in file or len(file["metadata/songs"]) > MOST_SONGS:
        raise UnreadableError(
            f"It is a summary with no timbre, or holds over {MOST_SONGS:,} songs. "
            "Import the folder of the tracks' own files."
        )
    segments, names = file["analysis/segments_timbre"], file["metadata/songs"][:]
    starts = file["analysis/songs"][:MOST_SONGS]["idx_segments_timbre"].tolist()
    for row, start, end in zip(names, starts, [*starts[1:], len(segments)], strict=True):
        song, title, artist, album = (
            plain_name(row[name].decode(errors="replace")) for name in _NAMES
        )
        start += max(end - start - SEGMENTS, 0) // 2
        middle = segments[start : min(start + SEGMENTS, end)]
        yield Mention(song, Standing.HEARD, title, split_credits(artist), album), _frames(middle)


def _frames(segments: Any) -> Ints | None:
    """A short song's segments are repeated to fill the frames."""
    if not len(segments) or not np.isfinite(segments).all():
        return None
    steps = np.resize(segments / TIMBRE_STEPS, (SEGMENTS, TIMBRES)).T
    return np.rint(steps).clip(-127, 127).astype(np.int8)
