"""Rebuild the tables and sweeps of Wang 2020, and print them as Markdown.

    OPENBLAS_NUM_THREADS=1 python benchmarks/wang.py DATA_FOLDER

The folder holds yes/yes_small, yes/yes_complete, hetrec_lastfm and tidytuesday_spotify.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from public_data import load, parser_of
from tables import Measure, estimates, notes, table

from tunehelm.catalog.dataset import Dataset
from tunehelm.evaluation import Entrant, Plan, Report, Split, evaluate, wording
from tunehelm.measures.splits import draw_cases
from tunehelm.methods import method_class
from tunehelm.methods.phrr import Phrr
from tunehelm.mixing.listener import Listener
from tunehelm.mixing.method import Context, Fitting
from tunehelm.services.frames import read_frames

SEEDS = 0, 1, 2
HISTORY = 15  # the longest that the paper tries
SHORTEST_LIST = 20  # so that a held-out list has a whole history, and tracks after it
# The sampled search has its own rows in the horizon sweep, and "live" ranks as "self" does.
NARROWED = {
    "search": ("ranking",),
    "draws": (1000,),
    "head_start": (True,),
    "reward": ("self", "replay"),
}

HIT_RATES = [("no_repeats", f"hr@{k}") for k in (10, 20, 30, 40, 50)] + [("repeats", "hr@10")]
F1_SCORES = [("continuation", f"f1@{k}") for k in (3, 5, 10, 15, 20)]
HEADLINES = [("no_repeats", "hr@10"), ("no_repeats", "hr@50"), ("continuation", "f1@10")]
R_PRECISION = "continuation", "r_precision"


@dataclass(frozen=True)
class Forgetful(Phrr):
    """PHRR on the end of the history, so that every length meets the same cases."""

    remembered: int

    settings: ClassVar[dict[str, tuple[Any, ...]]] = Phrr.settings | {"remembered": (HISTORY,)}

    def start(self, context: Context) -> Listener:
        return super().start(replace(context, history=context.history[-self.remembered :]))


def run(data_folder: Path) -> Iterator[str]:
    """The blocks of a Markdown page."""
    yes_small = data_folder / "yes" / "yes_small"
    radio = read_frames(yes_small)
    yield from _on_radio(radio)
    yield from _sweeps(radio)
    hetrec = data_folder / "hetrec_lastfm" / "user_artists.dat"
    yield from _carried_over(read_frames(yes_small, hetrec))
    yield from _on_spotify(load(data_folder, "spotify_songs"))
    yield from _speed(load(data_folder, "yes_complete"))


def _on_radio(data: Dataset) -> Iterator[str]:
    split = _split(data, cases=2000)
    validation, goal = _split(split.train, cases=800), ("no_repeats", "ndcg@50")
    tuned = [_tuned(name, validation, goal) for name in ("phrr", "phrr-s", "prcm", "wmf")]
    report = evaluate(split, [*tuned, "popular", "random"], _plan(lists=60, length=20))
    yield from _section("yes_small", report, [HIT_RATES, F1_SCORES], HEADLINES)


def _sweeps(data: Dataset) -> Iterator[str]:
    split, plan = _split(data, cases=800), _plan(lists=40, length=10)
    first = Entrant("phrr", label="history 15, horizon 10")
    histories = [Entrant(Forgetful, {"remembered": n}, f"history {n}") for n in (10, 5)]
    horizons = [Entrant("phrr", {"horizon": n}, f"horizon {n}") for n in (2, 1)]
    sampling = {"search": "sampled", "draws": 1000}
    sampled = [Entrant("phrr", sampling | {"horizon": n}, f"sampled {n}") for n in (10, 1)]
    report = evaluate(split, [first, *histories, *horizons, *sampled], plan)
    yield from _section("Sweeps of untuned phrr on yes_small", report, [HEADLINES], HEADLINES)


def _carried_over(data: Dataset) -> Iterator[str]:
    plan = _plan(lists=40, length=10)
    report = evaluate(_split(data, cases=800), ["phrr", "phrr-s", "random"], plan)
    yield from _section("yes_small with HetRec's factors, untuned", report, [HEADLINES], HEADLINES)


def _on_spotify(data: Dataset) -> Iterator[str]:
    """These lists have no order, so tuning is for R-precision: HR over all the later tracks."""
    split = _split(data, cases=400)
    validation = _split(split.train, cases=10)
    names = "phrr", "phrr-s", "dj-mc", "prcm", "wmf", "same-artist"
    tuned = [_tuned(name, validation, R_PRECISION) for name in names]
    report = evaluate(split, [*tuned, "popular"], _plan(lists=50, length=10))
    headlines = [*HEADLINES, R_PRECISION]
    yield from _section("spotify_songs.csv", report, [headlines], headlines)


def _speed(data: Dataset) -> Iterator[str]:
    method, lists, known = Phrr.fit(data, Fitting()), data.sequences.tracks, data.catalog.known
    rows = []
    for search in Phrr.settings["search"]:
        planner, seconds = replace(method, search=search), []
        for row in np.flatnonzero(lists.lengths >= HISTORY)[:100]:
            began = time.process_time()
            planner.scores(planner.start(Context(lists[row][:HISTORY])), known)
            seconds.append(time.process_time() - began)
        rows.append([search, *(f"{1000 * one:.0f}" for one in np.percentile(seconds, [50, 95]))])
    yield f"## Planning one song among {len(known):,} tracks"
    yield table(["Search", "Median CPU ms", "95th percentile"], rows)


def _split(data: Dataset, cases: int) -> Split:
    """Hold out a tenth of the playlists. Only long ones are tested, after a whole history."""
    split, lists = Split.of(data, cases=cases), data.sequences.tracks
    kept = ~split.held | (lists.lengths >= SHORTEST_LIST).repeat(lists.lengths)
    data, held = data.keeping(kept), split.held[kept]
    lists = data.sequences.tracks
    late = np.arange(len(held)) - lists.offsets[lists.owners] >= HISTORY
    asked = held & late & np.isin(lists.values, data.catalog.known)
    drawn = draw_cases(data.sequences, asked, cases, np.random.default_rng(0))
    return Split(data, split.holdout, held, drawn)


def _plan(lists: int, length: int, seeds: tuple[int, ...] = SEEDS) -> Plan:
    cutoffs = 3, 5, 10, 15, 20, 30, 40, 50
    sizes = {"history": HISTORY, "prefix": HISTORY, "continuations": lists, "length": length}
    return Plan(seeds=seeds, cutoffs=cutoffs, **sizes)


def _tuned(name: str, validation: Split, goal: Measure) -> Entrant:
    """Try every value of every setting once, and keep each change that helps.

    An equal number of random trials would leave more of a larger grid untried, and so favour
    `phrr-s` over `phrr`.
    """
    grid = {key: NARROWED.get(key, values) for key, values in method_class(name).settings.items()}
    plan = _plan(lists=50 if goal == R_PRECISION else 0, length=1, seeds=SEEDS[:1])

    def score(settings: dict[str, Any]) -> float:
        report = evaluate(validation, [Entrant(name, settings)], plan)
        return report.results[name].figures[goal[0]][goal[1]].mean

    leader = {setting: values[0] for setting, values in grid.items()}
    record = score(leader)
    for setting, values in grid.items():
        for value in values[1:]:
            if (result := score(leader | {setting: value})) > record:
                leader, record = leader | {setting: value}, result
    return Entrant(name, leader)


def _section(
    title: str, report: Report, tables: Sequence[Sequence[Measure]], compared: Sequence[Measure]
) -> Iterator[str]:
    yield f"## {title}"
    yield " ".join(wording.protocol(report))
    for measures in tables:
        yield estimates("Method", {n: r.figures for n, r in report.results.items()}, measures)
    first, *others = report.results
    differences = {name: report.results[name].differences[first] for name in others}
    yield estimates(f"Minus {first}", differences, compared, signed=True)
    costs = [[name, *wording.cost(result)] for name, result in report.results.items()]
    yield table(["Method", "Training (s)", "Query (ms)", "Settings"], costs)
    yield notes(report)


def main() -> None:
    parser = parser_of("Rebuild the tables and sweeps of Wang 2020.")
    for block in run(parser.parse_args().data_folder):
        print(block, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
