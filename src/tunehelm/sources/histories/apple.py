"""Apple Music's privacy export: Play Activity, Daily Tracks and Library Tracks."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from tunehelm.catalog.names import fold
from tunehelm.catalog.records import Standing
from tunehelm.sources.histories.history import (
    NO_NAMES,
    NO_TIME,
    NOT_MUSIC,
    LeftOutError,
    Song,
    is_dated,
    known_numbers,
    number,
    outcome_of,
    tidy,
)
from tunehelm.sources.histories.reader import Reader
from tunehelm.sources.histories.rows import (
    Header,
    csv_rows,
    find_header,
    has_columns,
    has_keys,
    header_with,
    holds_json,
    named_columns,
)
from tunehelm.sources.members import Member
from tunehelm.sources.tables import values
from tunehelm.sources.tables.times import read_time_texts

_IS_ACTIVITY = has_columns("Event Type", "End Reason Type", "Play Duration Milliseconds")
_IS_DAILY = has_columns("Track Description", "Play Count", "Skip Count")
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
_NO_ARTIST = "no artist in Apple's files"


@dataclass(slots=True)
class _Stretch:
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

    def goes_on_in(self, later: "_Stretch") -> bool:
        if (self.title, self.album) != (later.title, later.album):
            return False
        resumed = abs(later.from_ms - self.to_ms) <= _SAME_POSITION_MS and self.to_ms > 0
        ended = self.reason == _FINISHED or self.reason in _SKIPS
        return not ended and (resumed or self.reason.startswith("SCRUB"))


class AppleMusic(Reader):
    """Its three files overlap, so plays come from the most exact one that is there."""

    source, format = "apple-music", "Apple Music"

    def __init__(self, listener: str, zone: tzinfo | None) -> None:
        super().__init__(listener, zone)
        self._stretches: dict[tuple[float, str, float], _Stretch] = {}
        self._daily: list[tuple[Song, Any, Any]] = []  # totals of plays and skips
        self._library: list[tuple[Song, Any, Any]] = []
        self._artists = defaultdict[tuple[str, str], set[str]](set)  # by title and album

    @staticmethod
    def recognises(head: str) -> bool:
        library = has_keys(head, "Title", "Track Identifier", "Track Duration")
        return library or bool(find_header(head, _is_header))

    def read(self, member: Member) -> None:
        if holds_json(member):
            self.history.each(self.json_rows(member), self._add_library_track)
            return
        text = member.text()
        if _IS_ACTIVITY((header := header_with(text, _is_header)).cells):
            self._read_activity(text, header)
        else:
            self._read_daily(text, header)

    def finish(self) -> None:
        history = self.history
        if self._stretches:
            history.each(_joined(list(self._stretches.values())), self._add_listen)
        else:
            history.each(self._daily or self._library, lambda total: history.total(*total))
        if _NO_ARTIST in history.report.left_out:
            history.report.notes.append(
                "Play Activity names no artists. Import it together with Apple Music Library "
                "Tracks.json and Play History Daily Tracks.csv, or import the whole zip."
            )

    def _add_library_track(self, row: dict[str, Any]) -> None:
        if row.get("Content Type", "Song") != "Song":
            raise LeftOutError(NOT_MUSIC)
        song = Song(row["Title"], row.get("Artist", ""), row.get("Album", ""))
        song = song._replace(
            standing=Standing.LISTED,
            genres=(row.get("Genre", ""),),
            columns=known_numbers(
                duration_ms=row.get("Track Duration"), year=row.get("Track Year")
            ),
        )
        self.history.track(song)
        self._library.append((song, row.get("Track Play Count"), row.get("Skip Count")))
        for album in ("", song.album):
            self._artists[_key(song.title, album)].add(tidy(song.artists))

    def _read_daily(self, text: str, header: Header) -> None:
        columns = named_columns(
            header, "Track Description", "Media type", "Play Count", "Skip Count"
        )
        rows = csv_rows(text, header, columns, self.history.report)
        sums: dict[Song, tuple[float, float]] = {}
        for song, plays, skips in self.history.each(rows, self._day):
            plays_before, skips_before = sums.get(song, (0, 0))
            sums[song] = (plays_before + plays, skips_before + skips)
        self._daily += [(song, *counts) for song, counts in sums.items() if any(counts)]

    def _day(self, row: list[str]) -> tuple[Song, float, float]:
        description, media, plays, skips = row
        if media.upper() == "VIDEO":
            raise LeftOutError(NOT_MUSIC)
        artist, _, title = tidy(description).replace(" – ", " - ").partition(" - ")
        if not title:
            raise LeftOutError(NO_NAMES)
        self._artists[_key(title, "")].add(artist)
        return Song(title, artist), number(plays), number(skips)

    def _read_activity(self, text: str, header: Header) -> None:
        columns = named_columns(header, *_ACTIVITY_COLUMNS.values())
        rows = csv_rows(text, header, columns, self.history.report)
        played = self.history.each(rows, _played)
        cells = {name: [row[at] for row in played] for at, name in enumerate(_ACTIVITY_COLUMNS)}
        numbers = [values.numbers(cells[name], whole=True).tolist() for name in _NUMBER_FIELDS]
        starts, ends = (read_time_texts(cells[name]).tolist() for name in ("start", "end"))
        texts = [cells[name] for name in _TEXT_FIELDS]
        for *fields, end in zip(*texts, *numbers, starts, ends, strict=True):
            stretch = _Stretch(*fields)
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

    def _add_listen(self, listen: _Stretch) -> None:
        finished, skipped = listen.reason == _FINISHED, listen.reason in _SKIPS
        outcome = outcome_of(listen.ms_played, finished=finished, ended_by_listener=skipped)
        length = known_numbers(duration_ms=listen.duration_ms)
        song = Song(listen.title, self._artist(listen), listen.album, columns=length)
        shuffled = _SHUFFLE.get(listen.shuffle, float("nan"))
        self.history.listen(song, listen.start, outcome, listen.ms_played, shuffled)

    def _artist(self, listen: _Stretch) -> str:
        if listen.artist:
            return listen.artist
        namesakes = self._artists[_key(listen.title, listen.album)]
        namesakes = namesakes or self._artists[_key(listen.title, "")]
        if len(namesakes) == 1:
            return min(namesakes)
        if listen.page_artist:
            return listen.page_artist
        raise LeftOutError("several artists have this title" if namesakes else _NO_ARTIST)


def _is_header(cells: list[str]) -> bool:
    return _IS_ACTIVITY(cells) or _IS_DAILY(cells)


def _played(row: list[str]) -> list[str]:
    event, media, title = row[:3]
    if event.upper() != "PLAY_END":
        raise LeftOutError("event that is not a listen")
    if media.upper() == "VIDEO":
        raise LeftOutError(NOT_MUSIC)
    if not title:
        raise LeftOutError(NO_NAMES)
    return row


def _joined(stretches: list[_Stretch]) -> list[_Stretch]:
    listens: list[_Stretch] = []
    for stretch in sorted(stretches, key=lambda stretch: stretch.start):
        if listens and (last := listens[-1]).goes_on_in(stretch):
            last.ms_played += stretch.ms_played
            last.to_ms, last.reason = stretch.to_ms, stretch.reason
        else:
            listens.append(stretch)
    return listens


def _key(title: str, album: str) -> tuple[str, str]:
    return fold(tidy(title)), fold(tidy(album))
