"""Fit and test one of our methods. peers.py starts this, so that its peak memory is its own."""

import sys
import time
from pathlib import Path

import numpy as np
from peers_common import CUTOFF, SECTIONS, Outcome, Settings, peak_mb, query_ms, tuned, validated
from peers_settings import CONTESTS
from public_data import load

from tunehelm.evaluation import Plan, Split
from tunehelm.evaluation.next_track import Measures, rank_cases
from tunehelm.methods import method_class
from tunehelm.mixing.method import Fitting, Method

PLAN = Plan(cutoffs=(CUTOFF,))
NDCG = f"ndcg@{CUTOFF}"


def splits(data_folder: Path, name: str) -> dict[str, Split]:
    """The test split, and a split of its training part."""
    contest = CONTESTS[name]
    test = Split.of(load(data_folder, name), **contest.holdout)
    return {
        "test": test,
        "validation": Split.of(test.train, **contest.holdout | contest.validation),
    }


def fitted(name: str, split: Split, settings: Settings) -> tuple[Method, float]:
    """The method, and the CPU seconds that it took."""
    train, began = split.train, time.process_time()
    method = method_class(name).fit(train, Fitting(settings=settings))
    return method, time.process_time() - began


def measured(method: Method, split: Split) -> Measures:
    return rank_cases(method, split, PLAN, lambda done: None)[0]


def save_measures(measures: Measures, path: Path) -> None:
    np.savez(
        path, **{f"{of} {name}": measures[of][name] for of in measures for name in measures[of]}
    )


def load_measures(path: Path) -> Measures:
    measures = {section: {} for section in SECTIONS}
    for key, values in np.load(path).items():
        section, name = key.split()
        measures[section][name] = values
    return measures


def main(folder: Path, data_folder: Path) -> None:
    name, contest = folder.name, CONTESTS[folder.parent.name]
    final, validation = splits(data_folder, folder.parent.name).values()
    known = final.data.catalog.known

    def validate(settings: Settings) -> Settings:
        measures = measured(fitted(name, validation, settings)[0], validation)
        return validated(*(measures[section][NDCG] for section in SECTIONS))

    def test(settings: Settings, *sections: str) -> tuple[float, float]:
        method, seconds = fitted(name, final, settings)
        measures = measured(method, final)
        for section in sections:
            save_measures(measures, folder / f"{section}.npz")
        return seconds, query_ms(
            lambda context: method.scores(method.start(context), known), final.contexts(None)
        )

    if name == "default":
        Outcome({}, *test({}, *SECTIONS), peak_mb()).save(folder)
    else:
        tuned(method_class(name).settings, contest.trials, validate, test).save(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
