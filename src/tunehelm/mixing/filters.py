"""Which tracks a request lets into its mix at all. Filters never yield."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from tunehelm.catalog.arrays import Bools
from tunehelm.catalog.dataset import NOBODY, Dataset
from tunehelm.catalog.records import Standing
from tunehelm.catalog.tracks import Catalog, Labels
from tunehelm.errors import InputError
from tunehelm.mixing.conditions import Condition
from tunehelm.mixing.lookup import find_label, unknown_label
from tunehelm.mixing.request import MixRequest
from tunehelm.model.scales import popularity_of

DAY_SECONDS = 86_400


@dataclass(frozen=True)
class Filter:
    name: str  # as a note shows it
    passed: Bools


@dataclass
class Filters:
    """The filters of one request, over the tracks that the catalogue offers."""

    catalog: Catalog
    each: list[Filter] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, data: Dataset, request: MixRequest, listener: int, now: float) -> "Filters":
        catalog = data.catalog
        filters = cls(catalog, notes=_left_out(catalog))
        filters._by_label(catalog.artists, "artist", request.artists, request.exclude_artists)
        filters._by_label(catalog.genres, "genre", request.genres, request.exclude_genres)
        filters._by_range("year", "year", 1, request.min_year, request.max_year)
        filters._by_range("duration_ms", "seconds", 1000, request.min_seconds, request.max_seconds)
        for text in request.where:
            filters.each.append(Filter(text.strip(), Condition.parse(text).passed_by(catalog)))
        if request.main_versions:
            filters.each.append(Filter("a song's most popular version", _main_versions(data)))
        if request.rested_days:
            filters._by_rest(data, listener, now, request.rested_days)
        return filters

    def passed(self) -> Bools:
        *_, passed = self._in_turn()
        return passed

    def account(self) -> str:
        """How many tracks pass, and what each filter left."""
        offered, *left = (int(passed.sum()) for passed in self._in_turn())
        if not self.each:
            return f"the library offers {counted(offered, 'track')}"
        for each in self.each:
            if not each.passed[self.catalog.offered].any():
                return f"no track passes the filter [{each.name}]"
        steps = []
        for each, count in zip(self.each, left, strict=True):
            steps.append(
                f"[{each.name}] leaves {count:,}" if count else f"[{each.name}] leaves none"
            )
            if not count:
                break
        return f"of {counted(offered, 'track')}, the filter {', then '.join(steps)}"

    def _in_turn(self) -> Iterator[Bools]:
        """The offered tracks, and then what is left of them after each filter."""
        passed = np.zeros(len(self.catalog), bool)
        passed[self.catalog.offered] = True
        yield passed
        for each in self.each:
            passed &= each.passed
            yield passed

    def _by_label(self, labels: Labels, kind: str, wanted: list[str], banned: list[str]) -> None:
        if wanted:
            held, unknown = _holding(labels, wanted)
            if unknown:
                raise InputError(unknown_label(labels, kind, unknown[0]))
            self.each.append(Filter(f"{kind} {' or '.join(wanted)}", held))
        if banned:
            held, unknown = _holding(labels, banned)
            if len(unknown) == 1:
                self.notes.append(f"Cannot exclude: {unknown_label(labels, kind, unknown[0])}")
            elif unknown:
                names = ", ".join(map(repr, unknown))
                self.notes.append(f"Cannot exclude {kind}s that the library lacks: {names}.")
            self.each.append(Filter(f"not {kind} {' or '.join(banned)}", ~held))

    def _by_range(
        self, column: str, unit: str, scale: int, least: float | None, most: float | None
    ) -> None:
        if least is not None and most is not None and least > most:
            raise InputError(f"min_{unit} {least} is above max_{unit} {most}. Swap them.")
        lacking = "" if column in self.catalog.numbers else f"; no track has a {column}"
        for sign, test, limit in ((">=", operator.ge, least), ("<=", operator.le, most)):
            if limit is not None:
                passed = test(self.catalog.number(column) / scale, limit)
                self.each.append(Filter(f"{unit}{sign}{limit:g}{lacking}", passed))

    def _by_rest(self, data: Dataset, listener: int, now: float, days: float) -> None:
        heard = data.heard
        own = slice(0) if listener == NOBODY else heard.tracks.span(listener)
        last_times = heard.last_times[own]
        if np.isnan(last_times).all():
            self.notes.append("This listener has no dated plays, so every track counts as rested.")
        rested = np.ones(len(self.catalog), bool)
        rested[heard.tracks.values[own][last_times > now - days * DAY_SECONDS]] = False
        self.each.append(Filter(f"not heard in {counted(days, 'day')}", rested))


def counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def _main_versions(data: Dataset) -> Bools:
    songs, offered = data.catalog.songs, data.catalog.offered
    popularity, highest = np.nan_to_num(popularity_of(data)), np.full(len(songs), -np.inf)
    np.maximum.at(highest, songs[offered], popularity[offered])
    return popularity >= highest[songs]


def _holding(labels: Labels, names: list[str]) -> tuple[Bools, list[str]]:
    """The tracks that have any of these labels, and the names that are no label."""
    held = np.zeros(len(labels.of_track), bool)
    unknown = []
    for name in dict.fromkeys(names):
        if (label := find_label(labels, name)) is None:
            unknown.append(name)
        else:
            held[labels.tracks[label]] = True
    return held, unknown


def _left_out(catalog: Catalog) -> list[str]:
    offered, known = catalog.offered, catalog.known
    if 2 * len(offered) >= len(known):
        return []
    playable = catalog.standing[offered[0]] == Standing.PLAYABLE
    why = "have no file" if playable else "are known only from history or playlists"
    return [
        f"Mixes draw on {len(offered):,} of the library's {len(known):,} tracks. The rest {why}."
    ]
