"""Tune, fit and test ALS or BM25 of `implicit`. peers.py starts this in the peers' environment."""

import sys
import time
import warnings
from functools import lru_cache
from pathlib import Path

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender
from implicit.utils import ParameterWarning
from peers_common import Settings, tuned
from peers_settings import CONTESTS
from peers_task import Scorer, Task
from scipy.sparse import csr_matrix

DECAYS = 0.8, 0.95, 0.9, 0.6, 0.0, 1.0  # of a track's weight in the history, with each later track
FAINTEST = 0.01  # the least weight that is still folded in
WINDOWS = 20, 8, 50, 400, 3  # each piece of a playlist is one user
GRIDS = {
    "als": {
        "decay": DECAYS,
        "alpha": (10.0, 30.0, 3.0),
        "regularization": (30.0, 100.0, 3.0),
        "window": WINDOWS,
        "factors": (64, 128, 256),
    },
    "bm25": {
        "decay": DECAYS,
        "window": WINDOWS,
        "K": (200, 1000),
        "B": (0.75, 0.3, 1.0),
        "K1": (1.2, 10.0, 100.0),
    },
}


def matrix(lists: list[np.ndarray], tracks: int, decay: float = 1.0) -> csr_matrix:
    """A row for each list, in which the last track has a weight of 1."""
    rows = np.repeat(np.arange(len(lists)), [len(one) for one in lists])
    weights = decay ** np.concatenate([np.arange(len(one))[::-1] for one in lists])
    kept = weights >= FAINTEST
    places = rows[kept], np.concatenate(lists)[kept]
    return csr_matrix((weights[kept], places), (len(lists), tracks), np.float32)


@lru_cache(1)
def fitted(task: Task, name: str, window: int, **settings) -> tuple[object, float]:
    """The model, and the CPU seconds that it took."""
    began = time.process_time()
    if name == "als":
        model = AlternatingLeastSquares(**settings, iterations=10, num_threads=1, random_state=0)
    else:
        model = BM25Recommender(**settings, num_threads=1)
    model.fit(matrix(task.windows(window, stride=window), len(task.tracks)), show_progress=False)
    return model, time.process_time() - began


def scorer(task: Task, name: str, decay: float, **settings) -> tuple[Scorer, float]:
    model, seconds = fitted(task, name, **settings)

    def scores(histories: list[np.ndarray]) -> np.ndarray:
        heard = matrix(histories, len(task.tracks), decay)
        if name == "bm25":
            return (heard @ model.similarity).toarray()
        # A weight is a confidence, and a track that was not heard already has one of 1.
        heard.data += 1 / model.alpha
        return model.recalculate_user(range(len(histories)), heard) @ model.item_factors.T

    return scores, seconds


def main(folder: Path) -> None:
    home, name, contest = folder.parent, folder.name, CONTESTS[folder.parent.name]
    validation, final = (Task(home / part, contest.fewest_plays) for part in ("validation", "test"))

    def validate(settings: Settings) -> Settings:
        return validation.validate(scorer(validation, name, **settings)[0])

    def test(settings: Settings, section: str) -> tuple[float, float]:
        scores, seconds = scorer(final, name, **settings)
        final.predict(scores, folder / f"{section}.jsonl")
        return seconds, final.query_ms(scores)

    tuned(GRIDS[name], contest.trials, validate, test).save(folder)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ParameterWarning)  # BM25 warns of a matrix that it made itself
    main(Path(sys.argv[1]))
