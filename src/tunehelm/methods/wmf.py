"""Weighted matrix factorisation (Hu, Koren and Volinsky 2008) as a next-track method."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.methods.voting import Voting, check_range, popularity_prior
from tunehelm.mixing.method import Context, Fitting

SWEEPS, MOST_WIDTH = 10, 512
# A predicted preference is nearly flat over the best tracks. Its power keeps their order.
SHARPNESS = 4


@dataclass(frozen=True)
class Wmf(Voting):
    """Weighted matrix factorisation of lists and listeners, with the history as one more row."""

    factors: Floats  # zero for a track that nobody has played
    gram: Floats  # the part of a row's least squares that no history changes
    confidence: float

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {
        "decay": (0.95, 1.0, 0.8),
        "width": (64, 20, 128),
        "regularisation": (30.0, 3.0, 100.0),
        "confidence": (15.0, 5.0, 40.0),  # what one play adds to a weight of 1
    }

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        from tunehelm.training.factors import telling_rows
        from tunehelm.training.wmf import fit_wmf, play_matrix

        chosen, plays = cls.chosen(fitting), telling_rows(play_matrix(data))
        width, regularisation = chosen.pop("width"), chosen.pop("regularisation")
        check_range("width", width, 1, MOST_WIDTH)
        check_range("regularisation", regularisation, 1e-3, 1e6)
        plays.data = 1 + chosen["confidence"] * np.log2(1 + plays.data)
        fitting.progress("Factorising plays", 0)
        factors = fit_wmf(plays, width, regularisation, SWEEPS, fitting.seed).songs
        fitting.progress("Factorising plays", 1)
        gram = factors.T @ factors + regularisation * np.eye(width)
        return cls(data, popularity_prior(data), factors=factors, gram=gram, **chosen)

    def laid_over(self, data: Dataset, fitting: Fitting) -> Self:
        rows = data.catalog.rows_in(self.data.catalog)
        factors = self.factors[rows] * (rows >= 0)[:, None]
        return replace(self, data=data, prior=popularity_prior(data), factors=factors)

    def votes(self, voters: Ints, weights: Floats) -> Floats:
        tracks, track_of = np.unique(voters, return_inverse=True)
        added = self.confidence * np.log2(1 + np.bincount(track_of, weights))
        heard = self.factors[tracks]
        taste = np.linalg.solve(self.gram + (heard.T * added) @ heard, (1 + added) @ heard)
        return np.maximum(self.factors @ taste.astype(np.float32), 0, dtype=float) ** SHARPNESS

    def reason(self, state: Context, track: int) -> str | None:
        voters, weights = self.voters(state)
        affinities = weights * (voters != track) * (self.factors[voters] @ self.factors[track])
        if not (affinities > 0).any():
            return None
        nearest = voters[affinities.argmax()]
        return f"in the same kind of lists as {self.data.catalog.called(nearest)}"
