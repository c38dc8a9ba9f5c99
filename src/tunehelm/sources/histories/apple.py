"""Apple Music's privacy export: Play Activity, Daily Tracks and Library Tracks."""

from collections import defaultdict
from typing import Any

from tunehelm.catalog.names import fold
from tunehelm.catalog.records import Standing
from tunehelm.sources.histories.apple_activity import Activity, Stretch
from tunehelm.sources.histories.fields import (
    NO_NAMES,
    NOT_MUSIC,
    LeftOutError,
    known_numbers,
    number,
    tidy,
)
from tunehelm.sources.histories.reader import Context, Reader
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
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.members import Member

_IS_ACTIVITY = has_columns("Event Type", "End Reason Type", "Play Duration Milliseconds")
_IS_DAILY = has_columns("Track Description", "Play Count", "Skip Count")
_NO_ARTIST = "no artist in Apple's files"


class AppleMusic(Reader):
    """Its three files overlap, so plays come from the most exact one that is there."""

    source, format = "apple-music", "Apple Music"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._activity = Activity(self.history)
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
            self._activity.read(text, header)
        else:
            self._read_daily(text, header)

    def finish(self) -> None:
        history = self.history
        if listens := self._activity.listens():
            if not all(listen.artist for listen in listens):
                self._learn_from_known_tracks()
            history.each(listens, self._add_listen)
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

    def _learn_from_known_tracks(self) -> None:
        """Where Apple's own files are silent. A title alone would often be another artist's."""
        known = defaultdict(set)
        for track in self.context.known_tracks():
            if track.album and track.artists:
                known[_key(track.title, track.album)].add(track.artists[0])
        for (title, album), artists in known.items():
            if len(artists) == 1 and len(self._artists.get((title, ""), ())) != 1:
                self._artists.setdefault((title, album), artists)

    def _add_listen(self, listen: Stretch) -> None:
        outcome, length = listen.outcome, known_numbers(duration_ms=listen.duration_ms)
        song = Song(listen.title, self._artist(listen), listen.album, columns=length)
        self.history.listen(song, listen.start, outcome, listen.ms_played, listen.shuffled)

    def _artist(self, listen: Stretch) -> str:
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


def _key(title: str, album: str) -> tuple[str, str]:
    return fold(tidy(title)), fold(tidy(album))
