"""Gathering what one service says about one listener, from any number of files or replies."""

import math
import re
import unicodedata
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tunehelm.catalog.arrays import Ragged
from tunehelm.catalog.batch import (
    SKIP_UNDER_MS,
    Batch,
    Listens,
    Outcome,
    Playlists,
    Report,
    Tallies,
)
from tunehelm.catalog.mentions import Codes, Mention
from tunehelm.catalog.names import split_credits
from tunehelm.catalog.records import Standing
from tunehelm.sources.codes import as_isrc, as_mbid

DAMAGED = "damaged row"
NOT_MUSIC = "podcast, audiobook or video"
NO_NAMES = "no artist or no title"
NO_TIME = "no valid time"
NOW_PLAYING = "was still playing"
_NOT_UNICODE = "bytes that are not UTF-8"
# 2000 and 2100. Services and players with no clock write 1970.
_EARLIEST, _LATEST = 946_684_800, 4_102_444_800
_LONGEST_NAME = 1000
_LARGEST_COUNT = 2**31
# Control codes, and the halves of surrogate pairs that JSON can spell.
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\u200b\ufeff]")
# What a row of the wrong shape raises when it is taken apart.
_WRONG_SHAPE = (AttributeError, LookupError, OverflowError, TypeError, ValueError)

Row = TypeVar("Row")
Result = TypeVar("Result")


class LeftOutError(Exception):
    """A row is not imported. The message is the reason that the summary gives."""


class Song(NamedTuple):
    """A track as one row has it. Its names and codes are tidied once, however often it comes."""

    title: str
    artists: str | tuple[str, ...]  # a credit that is still to be split, or the artists
    album: str = ""
    id: str = ""  # the service's own; without one, the track is known by its names
    standing: Standing = Standing.HEARD
    spotify: str = ""
    mbid: str = ""
    isrc: str = ""
    genres: tuple[str, ...] = ()
    columns: tuple[tuple[str, float | str], ...] = ()
    path: str = ""


class History:
    def __init__(self, source: str, listener: str) -> None:
        self.source, self.listener = source, listener
        self.report = Report()
        self.ratings: dict[int, float] = {}
        self._totals: dict[str, dict[int, float]] = {"plays": {}, "skips": {}}
        self._mentions: list[Mention] = []
        self._place_of_id: dict[str, int] = {}
        self._place_of_song: dict[Song, int] = {}
        self._listens = array("d")  # five numbers for each
        self._playlists: dict[str, tuple[str, Sequence[int], bool]] = {}

    def each(self, rows: Iterable[Row], read: Callable[[Row], Result]) -> list[Result]:
        """What `read` makes of each row. A row that it cannot use is counted, with the reason."""
        results = []
        for row in rows:
            try:
                results.append(read(row))
            except LeftOutError as reason:
                self.report.left_out[str(reason)] += 1
            except _WRONG_SHAPE:
                self.report.left_out[DAMAGED] += 1
        return results

    def track(self, song: Song) -> int:
        """The song's place among the mentions."""
        place = self._place_of_song.get(song)
        if place is None:
            mention = _mention(song)
            place = self._place_of_id.setdefault(mention.id, len(self._mentions))
            if place == len(self._mentions):
                self._mentions.append(mention)
            else:
                self._mentions[place] = self._mentions[place].updated_by(mention)
            self._place_of_song[song] = place
        return place

    def listen(
        self,
        song: Song,
        start: float,
        outcome: float = Outcome.PLAYED,
        ms_played: float = math.nan,
        shuffled: float = math.nan,
    ) -> int:
        """Add a listen that began at `start`, in Unix seconds, and return its track's place."""
        if not is_dated(start):
            raise LeftOutError(NO_TIME)
        place = self.track(song)
        self._listens.extend((place, start, outcome, ms_played, shuffled))
        return place

    def total(self, song: Song, plays: Any, skips: Any) -> int:
        """Set totals that come with no times, and return the track's place."""
        place = self.track(song)
        known = dict(known_numbers(plays=plays, skips=skips))
        for kind, totals in self._totals.items():
            if kind in known:
                totals[place] = max(known[kind], totals.get(place, 0))
        return place

    def playlist(self, id_: str, name: str, tracks: Sequence[int], *, ordered: bool = True) -> None:
        # Two listeners may each have a "Discover Weekly".
        self._playlists[f"{self.listener}/{tidy(id_)}"] = (tidy(name), tracks, ordered)

    @property
    def fault(self) -> str:
        """Why nothing was read, if that is for damage and not for what the rows were about."""
        reasons = {DAMAGED, NO_TIME, _NOT_UNICODE}.intersection(self.report.left_out)
        return "" if self._mentions else " or ".join(sorted(reasons))

    def batch(self, path: Path, format_: str) -> Batch:
        batch = Batch(path, format_, self.source, self._mentions, report=self.report)
        if self._playlists:
            names, tracks, ordered = zip(*self._playlists.values(), strict=True)
            batch.playlists = Playlists(list(self._playlists), names, Ragged.of(tracks), ordered)
        if self._listens:
            places, *numbers = np.array(self._listens).reshape(-1, 5).T
            batch.listens = Listens(np.zeros(len(places), "i4"), places.astype("i4"), *numbers)
        batch.play_counts = _tallies(self._totals["plays"])
        batch.skip_counts = _tallies(self._totals["skips"])
        batch.ratings = _tallies(self.ratings)
        if batch.listens or batch.play_counts or batch.skip_counts or batch.ratings:
            batch.listeners = [self.listener]
        return batch


def is_dated(seconds: float) -> bool:
    return _EARLIEST < seconds < _LATEST


def outcome_of(ms_played: float, *, finished: bool, ended_by_listener: bool) -> Outcome:
    if finished or ms_played >= SKIP_UNDER_MS:
        return Outcome.PLAYED
    if ended_by_listener:
        return Outcome.SKIPPED
    raise LeftOutError("stopped within 30 seconds, but not by a skip")


def number(value: Any) -> float:
    """From a JSON value or a cell. Nothing is 0, and so is anything below that."""
    parsed = float(value or 0)
    if not math.isfinite(parsed):
        raise LeftOutError(DAMAGED)
    return max(parsed, 0.0)


def epoch_seconds(value: Any) -> float:
    """From Unix time in seconds or in milliseconds, which services mix."""
    time = number(value)
    return time / 1000 if time > _LATEST else time


def known_numbers(**values: Any) -> tuple[tuple[str, float], ...]:
    """Optional whole numbers, for `Song.columns`. Zero and unreadable ones are unknown."""
    known = []
    for name, value in values.items():
        try:
            whole = round(float(value or 0))
        except _WRONG_SHAPE:
            continue
        if 0 < whole < _LARGEST_COUNT:
            known.append((name, whole))
    return tuple(known)


def tidy(name: Any) -> str:
    """A name as text. JSON may hold null for it, or a number for a title such as 1979."""
    if not isinstance(name, str):
        if not isinstance(name, int | None):
            raise LeftOutError(DAMAGED)
        return "" if name is None else str(name)
    if not name.isprintable():
        name = _NOT_TEXT.sub("", name)
    return " ".join(unicodedata.normalize("NFC", name[:_LONGEST_NAME]).split())


def _mention(song: Song) -> Mention:
    credited = song.artists
    artists = _names(credited) if isinstance(credited, tuple) else _credits(credited)
    mention = Mention(
        tidy(song.id),
        song.standing,
        tidy(song.title),
        artists,
        tidy(song.album),
        song.genres and _names(song.genres),
        columns=dict(song.columns),
        codes=Codes(as_mbid(song.mbid or ""), as_isrc(song.isrc or ""), song.spotify),
        points_to=(song.path,) if song.path else (),
    )
    if "\ufffd" in "".join((mention.title, *artists)) and not (song.path or song.spotify):
        raise LeftOutError(_NOT_UNICODE)
    if mention.id:
        return mention
    if not mention.title or not artists:
        raise LeftOutError(NO_NAMES)
    return mention.known_by_names()


@lru_cache(maxsize=10_000)
def _credits(credit: str) -> tuple[str, ...]:
    return split_credits(tidy(credit))


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, names))))


def _tallies(of_track: dict[int, float]) -> Tallies | None:
    if not of_track:
        return None
    values = np.array(list(of_track.values()), np.float64)
    return Tallies(np.zeros(len(values), "i4"), np.array(list(of_track), "i4"), values)
