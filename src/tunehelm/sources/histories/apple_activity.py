"""Apple Music Play Activity.csv, which logs events. Several may make one listen."""

import math
from dataclasses import dataclass

from tunehelm.catalog.batch import Outcome
from tunehelm.sources.histories.fields import (
    NO_NAMES,
    NO_TIME,
    NOT_MUSIC,
    LeftOutError,
    is_dated,
    outcome_of,
)
from tunehelm.sources.histories.history import History
from tunehelm.sources.histories.rows import Header, csv_rows, named_columns
from tunehelm.sources.tables import values
from tunehelm.sources.tables.times import read_time_texts

_ACTIVITY_COLUMNS = {
    "event": "Event Type",
    "media": "Media Type",
    "title": "Song Name|Content Name",
    "artist": "Artist Name",
    "page_artist": "Container Artist Name",
    "album": "Album Name",
    "reason": "End Reason Type",
    "start": "Event Start Timestamp",
    "end": "Event End Timestamp",
    "ms_played": "Play Duration Milliseconds",
    "duration_ms": "Media Duration In Milliseconds",
    "from_ms": "Start Position In Milliseconds",
    "to_ms": "End Position In Milliseconds",
    "shuffle": "Shuffle Play",
}
_TEXT_FIELDS = ("title", "artist", "page_artist", "album", "reason", "shuffle")
_NUMBER_FIELDS = ("ms_played", "duration_ms", "from_ms", "to_ms")
_FINISHED = "NATURAL_END_OF_TRACK"
_SKIPS = {"TRACK_SKIPPED_FORWARDS", "TRACK_SKIPPED_BACKWARDS"}
_SKIPS |= {"MANUALLY_SELECTED_PLAYBACK_OF_A_DIFF_ITEM"}
_SHUFFLE = {"SHUFFLE_ON": 1.0, "SHUFFLE_OFF": 0.0}
_SAME_POSITION_MS = 2000


@dataclass(slots=True)
class Stretch:
    """A spell of playback. A pause or a jump splits one listen into several."""

    title: str
    artist: str
    page_artist: str  # of the page that playback began from, which may not be the track's
    album: str
    reason: str
    shuffle: str
    ms_played: float
    duration_ms: float
    from_ms: float
    to_ms: float
    start: float

    @property
    def outcome(self) -> Outcome:
        finished, skipped = self.reason == _FINISHED, self.reason in _SKIPS
        return outcome_of(self.ms_played, finished=finished, ended_by_listener=skipped)

    @property
    def shuffled(self) -> float:
        return _SHUFFLE.get(self.shuffle, math.nan)

    def goes_on_in(self, later: "Stretch") -> bool:
        if (self.title, self.album) != (later.title, later.album):
            return False
        resumed = abs(later.from_ms - self.to_ms) <= _SAME_POSITION_MS and self.to_ms > 0
        ended = self.reason == _FINISHED or self.reason in _SKIPS
        return not ended and (resumed or self.reason.startswith("SCRUB"))


class Activity:
    """The rows of any number of Play Activity files."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._stretches: dict[tuple[float, str, float], Stretch] = {}

    def read(self, text: str, header: Header) -> None:
        columns = named_columns(header, *_ACTIVITY_COLUMNS.values())
        rows = csv_rows(text, header, columns, self.history.report)
        played = self.history.each(rows, _played)
        cells = {name: [row[at] for row in played] for at, name in enumerate(_ACTIVITY_COLUMNS)}
        numbers = [values.numbers(cells[name], whole=True).tolist() for name in _NUMBER_FIELDS]
        starts, ends = (read_time_texts(cells[name]).tolist() for name in ("start", "end"))
        texts = [cells[name] for name in _TEXT_FIELDS]
        for *fields, end in zip(*texts, *numbers, starts, ends, strict=True):
            stretch = Stretch(*fields)
            stretch.ms_played = stretch.ms_played if stretch.ms_played > 0 else 0
            if not is_dated(stretch.start):
                stretch.start = end - stretch.ms_played / 1000
            key = (stretch.start, stretch.title, stretch.ms_played)
            if not is_dated(stretch.start):
                self.history.report.leave_out(NO_TIME)
            elif (first := self._stretches.setdefault(key, stretch)) is not stretch:
                # An older export has the artist, and a newer one the album.
                first.artist = first.artist or stretch.artist
                first.album = first.album or stretch.album
                self.history.report.leave_out("same listen as another row")

    def listens(self) -> list[Stretch]:
        listens: list[Stretch] = []
        for stretch in sorted(self._stretches.values(), key=lambda stretch: stretch.start):
            if listens and (last := listens[-1]).goes_on_in(stretch):
                last.ms_played += stretch.ms_played
                last.to_ms, last.reason = stretch.to_ms, stretch.reason
            else:
                listens.append(stretch)
        return listens


def _played(row: list[str]) -> list[str]:
    event, media, title = row[:3]
    if event.upper() != "PLAY_END":
        raise LeftOutError("event that is not a listen")
    if media.upper() == "VIDEO":
        raise LeftOutError(NOT_MUSIC)
    if not title:
        raise LeftOutError(NO_NAMES)
    return row
