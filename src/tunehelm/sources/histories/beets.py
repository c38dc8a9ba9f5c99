"""The library database of beets."""

import os
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import PureWindowsPath
from typing import Any

from tunehelm.catalog.records import Standing
from tunehelm.sources.histories.fields import known_numbers, number
from tunehelm.sources.histories.reader import Reader
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.members import Member
from tunehelm.sources.text import UnknownFormatError, UnreadableError

_LIST_BREAK = re.compile(r"\\␀|; ")
_GENRE_BREAK = re.compile(r"\\␀|[;,]")
# Plugins keep these, as text.
_ATTRIBUTES = (
    "SELECT entity_id, key, value FROM item_attributes "
    "WHERE key IN ('play_count', 'lastfm_play_count', 'skip_count', 'rating')"
)


class Beets(Reader):
    source, format = "beets", "beets library"

    @staticmethod
    def recognises(head: str) -> bool:
        return head.startswith("SQLite format 3")

    def read(self, member: Member) -> None:
        try:
            with (
                member.on_disk() as path,
                closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db,
            ):
                self._read(db)
        except sqlite3.Error as error:
            raise UnreadableError(f"It cannot be read ({error}). Copy it again.") from error

    def _read(self, database: sqlite3.Connection) -> None:
        database.row_factory = sqlite3.Row
        database.text_factory = os.fsdecode
        columns = {row["name"] for row in database.execute("PRAGMA table_info(items)")}
        if not columns >= {"path", "mb_trackid"}:
            raise UnknownFormatError("It is a database, but not a beets library.")
        extras = defaultdict[int, dict[str, str]](dict)
        for item, key, value in database.execute(_ATTRIBUTES):
            extras[item][key] = value
        rows = database.execute("SELECT * FROM items ORDER BY id")
        self.history.each(rows, lambda row: self._add(extras[row["id"]] | dict(row)))

    def _add(self, item: dict[str, Any]) -> None:
        # Relative to a folder that only beets' configuration names, or else absolute.
        path = os.fsdecode(item["path"])
        song = Song(
            item["title"] or PureWindowsPath(path).stem,
            tuple(_LIST_BREAK.split(item["artists"])) if item.get("artists") else item["artist"],
            item["album"],
            # Row numbers alone would join up two libraries.
            f"beets-{item['id']}-{number(item.get('added')):.0f}",
            Standing.LISTED,
            mbid=item["mb_trackid"],
            isrc=(item.get("isrc") or "").partition(";")[0],
            genres=tuple(_GENRE_BREAK.split(item.get("genres") or item.get("genre") or "")),
            columns=known_numbers(
                duration_ms=number(item["length"]) * 1000,
                year=item.get("original_year") or item["year"],
                tempo=item.get("bpm"),
                track_number=item.get("track"),
                disc_number=item.get("disc"),
            ),
            path=path,
        )
        plays = item.get("play_count") or item.get("lastfm_play_count")
        place = self.history.total(song, plays, item.get("skip_count"))
        # mpdstats rates from 0 to 1. Any other scale is the user's own, and unknown.
        if re.fullmatch(r"0\.\d+|1\.0", item.get("rating", "")):
            self.history.ratings[place] = 2 * float(item["rating"]) - 1
