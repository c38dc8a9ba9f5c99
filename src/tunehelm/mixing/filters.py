"""Which tracks a request lets into its mix at all. Filters never yield."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.dataset import DAY_SECONDS, Dataset
from tunehelm.catalog.lately import Ban
from tunehelm.catalog.records import Standing
from tunehelm.catalog.tracks import Catalog, Labels
from tunehelm.errors import InputError
from tunehelm.mixing.bans import banned
from tunehelm.mixing.conditions import Condition
from tunehelm.mixing.lookup import find_label, unknown_label
from tunehelm.mixing.method import Context
from tunehelm.mixing.request import MixRequest
from tunehelm.mixing.seeds import Seeds
from tunehelm.mixing.unwanted import just_heard, last_heard, never_wanted, out_of_place
from tunehelm.model.scales import popularity_of


@dataclass(frozen=True)
class Filter:
    name: str  # as a note shows it
    passed: Bools
    binds_pins: bool = False  # it says what cannot play, and not only what is wanted


@dataclass
class Filters:
    """The filters of one request, over the tracks that the catalogue offers."""

    catalog: Catalog
    each: list[Filter] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        data: Dataset,
        request: MixRequest,
        context: Context,
        seeds: Seeds,
        ends: Sequence[int] = (),
    ) -> "Filters":
        """ends: the track that the mix is to end on, if there is one."""
        catalog = data.catalog
        filters = cls(catalog, notes=_left_out(catalog))
        if request.player:
            filters._by_player(context, request.player)
        named = [seeds.played, np.array(ends, int), *(theme.tracks for theme in seeds.themes)]
        named += filters._by_label(
            catalog.artists, "artist", request.artists, request.exclude_artists
        )
        named += filters._by_label(catalog.genres, "genre", request.genres, request.exclude_genres)
        filters._by_range("year", "year", 1, request.min_year, request.max_year)
        filters._by_range("duration_ms", "seconds", 1000, request.min_seconds, request.max_seconds)
        for text in request.where:
            filters.each.append(Filter(text.strip(), Condition.parse(text).passed_by(data)))
        if request.where or request.min_seconds or request.max_seconds:
            named.append(np.flatnonzero(filters.passed()))
        if request.main_versions:
            filters.each.append(Filter("a song's most popular version", _main_versions(data)))
        if request.rested_days:
            filters._by_rest(last_heard(data, context), context.time, request.rested_days)
        bans = [Ban("track", id_) for id_ in request.exclude_tracks]
        filters.keep_out("not an excluded track", banned(catalog, bans), binds_pins=True)
        for name, held in never_wanted(data, context):
            filters.keep_out(name, held, binds_pins=True)
        for name, held in out_of_place(data, request.include, named, filters.passed()):
            filters.keep_out(name, held)
        has_own_rest = request.track_separation or request.rested_days is not None
        if context.is_personal and not (request.is_led or has_own_rest):
            held = just_heard(data, context, filters.passed(), request.about_tracks)
            filters.keep_out("not just heard", held)
        return filters

    def keep_out(self, name: str, held: Bools, *, binds_pins: bool = False) -> None:
        if held.any():
            self.each.append(Filter(name, ~held, binds_pins))

    def barring(self, pinned: int) -> str | None:
        """The name of a filter that even a pinned track must pass, if this one does not."""
        if pinned not in self.catalog.offered:
            return "available to play"
        return next((it.name for it in self.each if it.binds_pins and not it.passed[pinned]), None)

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

    def _by_label(
        self, labels: Labels, kind: str, wanted: list[str], excluded: list[str]
    ) -> list[Ints]:
        """Returns the tracks of each wanted label."""
        named, unknown = _tracks_of(labels, wanted)
        if unknown:
            raise InputError(unknown_label(labels, kind, unknown[0]))
        if wanted:
            self.each.append(Filter(f"{kind} {' or '.join(wanted)}", self._among(named)))
        if excluded:
            held, unknown = _tracks_of(labels, excluded)
            if len(unknown) == 1:
                self.notes.append(f"Cannot exclude: {unknown_label(labels, kind, unknown[0])}")
            elif unknown:
                names = ", ".join(map(repr, unknown))
                self.notes.append(f"Cannot exclude {kind}s that the library lacks: {names}.")
            self.each.append(Filter(f"not {kind} {' or '.join(excluded)}", ~self._among(held)))
        return named

    def _by_player(self, context: Context, player: str) -> None:
        if context.lately.playable_on is None:
            raise InputError("An engine has no players. Ask a Library.")
        self.each.append(Filter(f"on {player}", context.lately.playable_on(player), True))

    def _among(self, groups: list[Ints]) -> Bools:
        held = np.zeros(len(self.catalog), bool)
        for tracks in groups:
            held[tracks] = True
        return held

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

    def _by_rest(self, last_times: Floats, now: float, days: float) -> None:
        if np.isnan(last_times).all():
            self.notes.append("This listener has no dated plays, so every track counts as rested.")
        rested = ~(last_times > now - days * DAY_SECONDS)
        self.each.append(Filter(f"not heard in {counted(days, 'day')}", rested))


def counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def _main_versions(data: Dataset) -> Bools:
    songs, offered = data.catalog.songs, data.catalog.offered
    popularity, highest = np.nan_to_num(popularity_of(data)), np.full(len(songs), -np.inf)
    np.maximum.at(highest, songs[offered], popularity[offered])
    return popularity >= highest[songs]


def _tracks_of(labels: Labels, names: list[str]) -> tuple[list[Ints], list[str]]:
    """The tracks of each of these labels, and the names that are no label."""
    found = {name: find_label(labels, name) for name in names}
    unknown = [name for name, label in found.items() if label is None]
    return [labels.tracks[label] for label in found.values() if label is not None], unknown


def _left_out(catalog: Catalog) -> list[str]:
    offered, known = catalog.offered, catalog.known
    if 2 * len(offered) >= len(known):
        return []
    playable = catalog.standing[offered[0]] == Standing.PLAYABLE
    why = "have no file" if playable else "are known only from history or playlists"
    return [
        f"Mixes draw on {len(offered):,} of the library's {len(known):,} tracks. The rest {why}."
    ]
