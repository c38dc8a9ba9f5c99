"""Last.fm scrobbles: pages of its API, and the files that three exporters make of them."""

import re
from typing import Any

from tunehelm.sources.histories.fields import NOW_PLAYING, LeftOutError, epoch_seconds
from tunehelm.sources.histories.history import History
from tunehelm.sources.histories.reader import Reader
from tunehelm.sources.histories.rows import (
    Header,
    ascii_of,
    csv_rows,
    find_header,
    has_columns,
    has_keys,
    header_with,
    holds_json,
    is_json,
    named_columns,
)
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.members import Member
from tunehelm.sources.tables.roles import header_key
from tunehelm.sources.tables.times import read_time_texts
from tunehelm.sources.text import UnreadableError

SOURCE = "lastfm"
_ERROR_REPLY = re.compile(r'\s*\{(?=.*"error"\s*:\s*\d)(?=.*"message")[^{}]*\}\s*$', re.S)
_DATE = re.compile(r"\d\d?[ -][A-Z][a-z]{2}[ -](\d\d)?\d\d,? \d\d?:\d\d")
_HAS_GHAN_COLUMNS = has_columns("uts", "artist", "track", "track_mbid")
_HAS_STATS_COLUMNS = has_columns("artist", "album", "track")


class LastFm(Reader):
    source, format = SOURCE, "Last.fm"

    @staticmethod
    def recognises(head: str) -> bool:
        if is_json(head):
            pages = ("recenttracks",), ("lovedtracks",), ("artist", "#text", "name", "mbid")
            stats = re.search(r'"scrobbles"\s*:\s*\[', head) is not None
            return stats or any(has_keys(head, *keys) for keys in pages) or _is_error(head)
        return bool(find_header(head, _is_header) or _headerless(head))

    def read(self, member: Member) -> None:
        if not holds_json(member):
            self._read_csv(member.text())
            return
        pages = self.json_rows(member)
        if _is_error(ascii_of(member.head())):
            add_page(self.history, next(pages))
        # Among other pages, an error is one damaged row.
        self.history.each(pages, lambda page: add_page(self.history, page))

    def _read_csv(self, text: str) -> None:
        if not find_header(text, _is_header) and (header := _headerless(text)):
            columns: list[int | None] = [2, 0, 1, None, None, 3]
        else:
            header = header_with(text, _is_header)
            # lastfmstats puts the user's name in this header.
            header = header._replace(cells=[cell.partition("#")[0] for cell in header.cells])
            columns = named_columns(
                header, "track", "artist", "album", "track_mbid", "uts", "utc_time|date"
            )
        songs, dates = [], []
        known: dict[Song, Song] = {}
        for title, artist, album, mbid, uts, date in csv_rows(
            text, header, columns, self.history.report
        ):
            song = Song(title, artist, album, mbid=mbid)
            songs.append(known.setdefault(song, song))
            dates.append(uts if uts.isascii() and uts.isdigit() else date or uts)
        listens = zip(songs, read_time_texts(dates).tolist(), strict=True)
        self.history.each(listens, lambda listen: self.history.listen(*listen))


def add_page(history: History, page: Any) -> None:
    """Add a parsed reply of user.getRecentTracks or getLovedTracks, or an exporter's JSON."""
    if isinstance(page, dict) and "error" in page:
        raise UnreadableError(
            f"It is Last.fm's error {page['error']} ({page.get('message')}), and holds no "
            "scrobbles. Fetch it again."
        )
    history.each(page if isinstance(page, list) else [page], lambda it: _add_object(history, it))


def _add_object(history: History, page: dict[str, Any]) -> None:
    if "scrobbles" in page:
        history.each(page["scrobbles"], lambda row: _add_from_stats(history, row))
    elif "lovedtracks" in page:
        loved = history.each(_rows(page["lovedtracks"]), lambda row: history.track(_song(row)))
        history.ratings |= dict.fromkeys(loved, 1.0)
    elif "name" in page:
        _add(history, page)
    else:
        history.each(_rows(page.get("recenttracks", page)), lambda row: _add(history, row))


def _rows(page: dict[str, Any]) -> list[Any]:
    rows = page.get("track", [])
    return [rows] if isinstance(rows, dict) else rows


def _add(history: History, row: dict[str, Any]) -> None:
    if (row.get("@attr") or {}).get("nowplaying") in ("true", True):
        raise LeftOutError(NOW_PLAYING)
    place = history.listen(_song(row), epoch_seconds((row.get("date") or {}).get("uts")))
    if row.get("loved") in ("1", 1):
        history.ratings[place] = 1


def _song(row: dict[str, Any]) -> Song:
    return Song(
        row["name"], _name(row["artist"]), _name(row.get("album")), mbid=row.get("mbid", "")
    )


def _name(value: Any) -> str:
    return value.get("#text") or value.get("name", "") if isinstance(value, dict) else value


def _add_from_stats(history: History, row: dict[str, Any]) -> None:
    song = Song(row["track"], row["artist"], row.get("album", ""))
    history.listen(song, epoch_seconds(row["date"]))


def _is_error(text: str) -> bool:
    return len(text) < 1000 and _ERROR_REPLY.match(text) is not None


def _is_header(cells: list[str]) -> bool:
    stats = any(cell.lower().startswith("date#") for cell in cells) and _HAS_STATS_COLUMNS(cells)
    return stats or (_HAS_GHAN_COLUMNS(cells) and "user" not in map(header_key, cells))


def _headerless(text: str) -> Header | None:
    """lastfm-to-csv writes artist, album, title and date. A track still playing has no date."""
    dated = find_header(text, lambda cells: bool(_DATE.fullmatch("".join(cells[3:]))))
    if dated is None:
        return None
    # Any other line above the first date may be the header of someone's own table.
    above = filter(None, text[: dated.start].splitlines())
    undated = all(line.rstrip('" ').endswith(dated.separator) for line in above)
    return dated._replace(end=0) if undated else None
