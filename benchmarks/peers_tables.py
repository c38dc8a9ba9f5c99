"""The finished entrants of one data set, as Markdown."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from peers_common import CUTOFF, SECTIONS, Outcome, Settings
from peers_ours import NDCG, PLAN, load_measures
from tables import table

from tunehelm.evaluation import Predictions, Split
from tunehelm.evaluation.next_track import Measures
from tunehelm.measures.intervals import Bootstrap

COLUMNS = [(section, measure) for section in SECTIONS for measure in (f"hr@{CUTOFF}", NDCG)]
HEADER = ["HR@10", "nDCG@10", "HR@10, no repeats", "nDCG@10, no repeats"]
CURVE_POINTS = 8


class Standings:
    def __init__(self, split: Split, folders: list[Path]) -> None:
        self._split = split
        self._bootstrap = Bootstrap(split.groups, np.random.default_rng(split.holdout.seed))
        self._outcomes, self._measures = {}, {}
        for folder in folders:
            if outcome := Outcome.load(folder):
                self._outcomes[folder.name] = outcome
                self._measures[folder.name] = self._chosen(folder, outcome)

    def blocks(self) -> Iterator[str]:
        header = ["Method", *HEADER, "Training, CPU s", "Peak MB", "Query, ms"]
        yield table(header, [self._row(name) for name in self._outcomes])
        if "default" in self._outcomes and len(self._outcomes) > 1:
            header = ["nDCG@10", "Best other", "Default over it", "Default minus it"]
            yield table(header, [self._lead(section) for section in SECTIONS])
        yield "\n".join(
            f"- `{name}`: {note}"
            for name, outcome in self._outcomes.items()
            for note in _notes(outcome)
        )

    def _chosen(self, folder: Path, outcome: Outcome) -> Measures:
        """Each section's measures, under the settings that were chosen for it."""
        chosen = {section: self._read(folder, section)[section] for section in SECTIONS}
        if outcome.strikes_history:
            unheard = self._read(folder, "repeats")["no_repeats"]
            chosen["repeats"] = {name: np.nan_to_num(values) for name, values in unheard.items()}
        return chosen

    def _read(self, folder: Path, section: str) -> Measures:
        if (rankings := folder / f"{section}.jsonl").exists():
            return Predictions(rankings).measure(self._split, PLAN)[0]
        return load_measures(folder / f"{section}.npz")

    def _estimate(self, values: np.ndarray) -> str:
        low, high = self._bootstrap.interval(values)
        return f"{np.nanmean(values):.3f} ({low:.3f} to {high:.3f})"

    def _row(self, name: str) -> list[str]:
        outcome, measures = self._outcomes[name], self._measures[name]
        return [
            f"`{name}`" + ", still improving" * outcome.improving,
            *(self._estimate(measures[section][measure]) for section, measure in COLUMNS),
            "over " * outcome.improving + _rounded(outcome.seconds),
            f"{outcome.peak_mb:,}",
            _rounded(outcome.query_ms),
        ]

    def _lead(self, section: str) -> list[str]:
        others = {name: measures[section][NDCG] for name, measures in self._measures.items()}
        ours = others.pop("default")
        best = max(others, key=lambda name: np.nanmean(others[name]))
        return [
            "With repeats" if section == "repeats" else "No repeats",
            f"`{best}`",
            f"{np.nanmean(ours) / np.nanmean(others[best]):.2f} times",
            self._estimate(ours - others[best]),
        ]


def _notes(outcome: Outcome) -> Iterator[str]:
    yield from dict.fromkeys(map(_listed, outcome.settings.values()))
    if outcome.strikes_history:
        yield "strikes the history out in every column"
    if outcome.shipped_seconds:
        yield f"with RecTools' own batches and loss, about {outcome.shipped_seconds:,.0f} CPU s"
    if curve := [check for check in outcome.checks if "seconds" in check]:
        shown = curve[:: -max(len(curve) // CURVE_POINTS, 1)][::-1]
        points = (
            f"{at['seconds']:,.0f}: {at['repeats']:.3f} / {at['no_repeats']:.3f}" for at in shown
        )
        yield f"validation nDCG@10 with / without repeats, by CPU seconds: {', '.join(points)}"


def _listed(settings: Settings) -> str:
    return ", ".join(f"{name} {value}" for name, value in settings.items())


def _rounded(amount: float) -> str:
    return f"{amount:,.0f}" if amount >= 10 else f"{amount:.2g}"
