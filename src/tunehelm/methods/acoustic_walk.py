"""A walk over the graph of tracks that sound alike, after Sakurai's CM2."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, project
from tunehelm.catalog.dataset import Dataset
from tunehelm.methods.voting import check_range
from tunehelm.mixing.method import Context, Fitting, Method
from tunehelm.mixing.reasons import SIMILAR_SOUND
from tunehelm.model.sound_links import relinked, sound_links
from tunehelm.model.sound_space import sound_directions

HORIZON = 10
# The logit for a cosine of 1 rather than 0.
SHARPNESS = 30


@dataclass(frozen=True)
class AcousticWalk(Method):
    """A walk between tracks that sound alike: a reconstruction in the style of Sakurai's CM2."""

    links: Ints
    values: Floats  # the best discounted sum of cosines along a walk from each track
    discount: float

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {"discount": (0.9, 0.5, 0.0)}

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        discount = cls.chosen(fitting)["discount"]
        check_range("discount", discount, 0, 1)
        links = sound_links(data)
        return cls(data, links, _values(data, links, discount), discount)

    def laid_over(self, data: Dataset, fitting: Fitting) -> Self:
        links = relinked(self.links, self.data, data)
        return replace(self, data=data, links=links, values=_values(data, links, self.discount))

    def scores(self, state: Context, allowed: Ints) -> Floats:
        """The unvisited links by their value, and then every other track by its cosine."""
        if (here := self._here(state)) is None:
            return np.zeros(len(allowed))
        directions = self.scales.sound.directions
        worth = project(directions, allowed, directions[here])
        linked = self.links[here][self.links[here] >= 0]
        if len(linked):
            later = self.discount * (self.values[allowed] - self.values[linked].min())
            worth += later * np.isin(allowed, linked)
        return SHARPNESS * np.where(np.isin(allowed, state.history), -1, worth)

    def reason(self, state: Context, track: int) -> str | None:
        here, directions = self._here(state), self.scales.sound.directions
        if here is None or directions[here] @ directions[track] <= SIMILAR_SOUND:
            return None
        return f"sounds like {self.data.catalog.called(here)}"

    def _here(self, state: Context) -> int | None:
        """The last track whose sound is known."""
        heard = state.history[self.scales.sound.known[state.history] > 0]
        return int(heard[-1]) if len(heard) else None


def _values(data: Dataset, links: Ints, discount: float) -> Floats:
    """Value iteration. The rewards are known, so there is nothing to learn by trial."""
    directions = sound_directions(data)
    cosines = np.stack([(directions * directions[column]).sum(1) for column in links.T], 1)
    values = np.zeros(len(links), np.float32)
    for _ in range(HORIZON):
        values = (cosines + discount * values[links]).max(1, where=links >= 0, initial=0)
    return values
