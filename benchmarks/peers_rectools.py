"""Tune, train and test SASRec or eSASRec. peers.py starts this in the peers' environment."""

import logging
import sys
import warnings
from dataclasses import asdict
from pathlib import Path

from peers_common import SECTIONS, Outcome
from peers_sasrec import shipped_epoch_seconds
from peers_settings import CONTESTS, Search
from peers_trial import Refit, Trial, merit


def best_trial(search: Search, split: Path, folder: Path) -> Trial:
    """The network that did best within the short budget."""
    merits = {}
    for network in search.networks:
        trial = Trial(split, network, folder)
        trial.train(search.trial_seconds)
        # A run that is carried on must choose as before, so later checks do not count.
        early = sum(check["seconds"] < search.trial_seconds for check in trial.curve) + 1
        merits[network] = max(map(merit, trial.curve[:early]))
    return Trial(split, max(merits, key=merits.get), folder)


def main(folder: Path, budget_factor: float) -> None:
    home, contest = folder.parent, CONTESTS[folder.parent.name]
    search = contest.searches[folder.name]
    trial = final = best_trial(search, home / "validation", folder)
    trial.train(budget_factor * search.seconds)
    network, epochs = trial.network, trial.best["epochs"]
    if contest.refits:
        final = Refit(home / "test", network, folder)
        final.train(epochs)
    task, scorer = final.at_its_best()
    task.ask(home / "test")
    for section in SECTIONS:
        task.predict(scorer, folder / f"{section}.jsonl")
    Outcome(
        dict.fromkeys(SECTIONS, asdict(network) | {"epochs": round(epochs, 2)}),
        final.best["seconds"],
        task.query_ms(scorer),
        final.best["peak_mb"],
        trial.best["strikes_history"],
        trial.improving,
        trial.curve,
        None if network.negatives else epochs * shipped_epoch_seconds(task, network),
    ).save(folder)


if __name__ == "__main__":
    # Lightning advises more workers and a GPU at each fit.
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    main(Path(sys.argv[1]), float(sys.argv[2]))
