"""The policy as Sakurai wires it, and the terms by which it can follow the guiding rewards."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.tracks import Catalog
from tunehelm.model.overlay import carried_over
from tunehelm.model.policy import Array, Policy
from tunehelm.model.scales import Scales


@dataclass(frozen=True)
class GraphPolicy(Policy):
    """The mean is of frozen graph vectors (eq. 9), and only the GRU must use learned ones."""

    graph: Floats  # padded with zeros to the width of `vectors`; no columns if there is no graph
    scores_graph: bool  # whether a track is scored by its graph vector alone (eq. 3)

    @property
    def averaged(self) -> Floats:
        return self.graph

    @property
    def scored(self) -> Floats:
        return self.graph if self.scores_graph else self.vectors

    def carried_to(self, catalog: Catalog, old_rows: Ints) -> Self:
        vectors, graph = (carried_over(v, old_rows, catalog) for v in (self.vectors, self.graph))
        return replace(self, vectors=vectors, graph=graph)


class Traits(NamedTuple):
    """What the guiding rewards can see of some tracks. All are zero where unknown."""

    sound: Array  # (..., features), of length 1
    popularity: Array  # the quantile, minus a half
    recency: Array

    @classmethod
    def of(cls, scales: Scales, tracks: Ints) -> Self:
        popularity, recency = (
            (attribute.scale.rewards - 0.5).astype(np.float32).take(attribute.levels.take(tracks))
            for attribute in (scales.popularity, scales.year)
        )
        return cls(scales.sound.directions.take(tracks, axis=0), popularity, recency)


def guidance(gains: Array, before: Array, traits: Traits) -> Array:
    """What three learned gains add to each logit, as (..., picks, tracks).

    before: (..., picks, features), the sound of the track before each pick.
    traits: of (..., tracks).
    """
    lasting = gains[1] * traits.popularity + gains[2] * traits.recency
    return (gains[0] * before) @ traits.sound.mT + lasting[..., None, :]
