"""Train one of RecTools' networks within a budget, so that a larger one can carry on from it."""

import hashlib
import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from peers_common import SECTIONS, peak_mb
from peers_sasrec import Running, fit, scorer
from peers_settings import Network
from peers_task import Scorer, Task
from torch.optim.swa_utils import AveragedModel

PATIENCE = 4  # a network has stopped improving after this many checks, or a quarter of them all
CHECK_TRANSITIONS = 400_000  # between checks, where an epoch is longer
AVERAGE_STEPS = 4  # between updates of the averaged weights


def merit(check: dict) -> float:
    return sum(check[section] for section in SECTIONS)


class Trial(Running):
    """One network's training, which is kept in a folder at each check and goes on from there.

    What is scored is an average of the latest weights. It gains what a falling learning rate
    would, and needs no end to be fixed beforehand.
    """

    def __init__(self, split: Path, network: Network, folder: Path) -> None:
        self.split, self.network = split, network
        name = hashlib.sha256(f"{split.name} {network}".encode()).hexdigest()[:12]
        self._path = folder / f"{name}.npz"
        self.curve = json.loads(str(np.load(self._path)["curve"])) if self._path.exists() else []

    @property
    def best(self) -> dict:
        return max(self.curve, key=merit)

    @property
    def improving(self) -> bool:
        return self.best in self.curve[-max(PATIENCE, len(self.curve) // 4) :]

    def train(self, budget: float) -> None:
        self._budget = budget
        if not self.curve or not self._finished():
            self._fit()

    def at_its_best(self) -> tuple[Task, Scorer]:
        self._fit()  # it has finished, so this only builds the network
        self._average.load_state_dict(self._saved("best"))
        return self._task, scorer(self._task, self._learner, self._average.module)

    def on_train_start(self, trainer, learner) -> None:
        self._learner, self._optimiser = learner, trainer.optimizers[0]
        # The weight of the latest update is such that the average spans about a tenth of training.
        self._average = AveragedModel(
            learner.torch_model, avg_fn=lambda mean, new, count: mean.lerp(new, 9 / (count + 9))
        )
        if self.curve:
            self._resume()
            trainer.should_stop = self._finished()

    def on_train_batch_end(self, trainer, learner, outputs, batch, index) -> None:
        if trainer.should_stop:
            return
        if index % AVERAGE_STEPS == 0:
            self._average.update_parameters(learner.torch_model)
        steps = trainer.num_training_batches
        checks = -(-steps * self.network.batch // CHECK_TRANSITIONS)
        if (index + 1) * checks // steps > index * checks // steps:
            self._check(1 / checks)
            trainer.should_stop = self._finished()

    def _fit(self) -> None:
        self._task = Task(self.split, self.network.fewest_plays)
        torch.manual_seed(len(self.curve))
        self._began = time.process_time()
        fit(self._task, self.network, self)

    def _finished(self) -> bool:
        return self.curve[-1]["seconds"] >= self._budget or not self.improving

    def _check(self, epochs: float) -> None:
        last = self.curve[-1] if self.curve else {"epochs": 0, "seconds": 0}
        spent = {
            "epochs": last["epochs"] + epochs,
            "seconds": last["seconds"] + time.process_time() - self._began,
        }
        self.curve.append(spent | self._validate() | {"peak_mb": peak_mb()})
        print(self.network, self.curve[-1], file=sys.stderr, flush=True)
        self._save()
        self._began = time.process_time()

    def _validate(self) -> dict:
        return self._task.validate(scorer(self._task, self._learner, self._average.module))

    def _save(self) -> None:
        average = self._average.state_dict()
        parts = {
            "live": self._learner.state_dict(),
            "average": average,
            "best": average if self.best is self.curve[-1] else self._saved("best"),
            **{f"adam{i}": part for i, part in self._optimiser.state_dict()["state"].items()},
        }
        arrays = {f"{of} {name}": part[name] for of, part in parts.items() for name in part}
        draft = self._path.with_suffix(".draft.npz")
        np.savez(draft, curve=json.dumps(self.curve), **arrays)
        draft.replace(self._path)

    def _saved(self, part: str) -> dict[str, torch.Tensor]:
        with np.load(self._path) as arrays:
            names = [name for name in arrays if name.split()[0] == part]
            return {name.split()[1]: torch.from_numpy(arrays[name]) for name in names}

    def _resume(self) -> None:
        self._learner.load_state_dict(self._saved("live"))
        self._learner.is_fitted = True  # or RecTools would draw new weights
        self._average.load_state_dict(self._saved("average"))
        saved = self._optimiser.state_dict()
        saved["state"] = {i: self._saved(f"adam{i}") for i in saved["param_groups"][0]["params"]}
        self._optimiser.load_state_dict(saved)
        self._began = time.process_time()


class Refit(Trial):
    """The same training on the validation playlists too, for a budget of epochs and unscored."""

    @property
    def best(self) -> dict:
        return self.curve[-1]

    def _finished(self) -> bool:
        return self.curve[-1]["epochs"] >= self._budget

    def _validate(self) -> dict:
        return {}
