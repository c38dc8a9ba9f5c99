"""How alike tracks are before anyone has played them: by the graph, by sound and by era."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Catalog
from tunehelm.model.by_ear import ByEar
from tunehelm.model.facts import POPULARITY, attribute_facts, genre_facts
from tunehelm.model.rewards import unit_length
from tunehelm.model.sound_space import sound_points

# Tracks that are this far apart count as of opposite eras.
ERA_YEARS = 60
# Of the graph, genres, sound, era, and the factors that sound predicts.
WEIGHTS = 0.7, 1, 0.8, 0.6, 4


@dataclass(frozen=True)
class Likeness:
    graph: Floats  # TransE vectors
    by_ear: ByEar
    vectors: Floats  # unit rows that join those two, genres, sound and era
    attributes: Floats  # `attribute_facts`
    prior: Floats  # each track's logit where nothing else is known

    @classmethod
    def of(cls, data: Dataset, graph: Floats, by_ear: ByEar | None = None) -> Self:
        catalog, by_ear = data.catalog, by_ear or ByEar.deaf(data)
        sound, era = sound_points(data), era_directions(catalog)
        parts = unit_length(graph), genre_facts(catalog.genres), unit_length(sound), era
        weighted = [
            it * weight for it, weight in zip((*parts, by_ear.vectors), WEIGHTS, strict=True)
        ]
        vectors = unit_length(np.hstack(weighted))
        attributes = attribute_facts(catalog, sound)
        used = np.ascontiguousarray(vectors[:, vectors.any(0)])
        return cls(graph, by_ear, used, attributes, _prior(data, attributes))

    def with_prior_of(self, data: Dataset) -> Self:
        """For other plays of the same catalogue."""
        return replace(self, prior=_prior(data, self.attributes))


def era_directions(catalog: Catalog) -> Floats:
    """Each release year as a point on a circle; zero if unknown."""
    angles = np.pi / ERA_YEARS * catalog.number("year")
    return np.nan_to_num(np.stack([np.cos(angles), np.sin(angles)], 1)).astype(np.float32)


def _prior(data: Dataset, attributes: Floats) -> Floats:
    return 0.5 * np.log1p(data.occurrences) + 0.3 * attributes[:, POPULARITY]
