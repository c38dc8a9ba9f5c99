"""What every slider does: aim at a goal, and pull each step a share of the way there."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.mixing.calibration import strength_for, top_mean
from tunehelm.model.scales import UNKNOWN, Scale

# Full travel leaves at least this many tracks to choose from: at one step, and for each in the mix.
LEAST_CHOICE = 2
# And it aims no higher than this share of the tracks, the best by taste, can give. In a small
# library, the top of a scale is mostly in other styles.
NEAR_SHARE = 0.3
# But a slider needs room: in a tiny library, all tracks count as near.
NEAR_PER_CHOICE, FEWEST_NEAR = 5, 100


@dataclass
class Slider(ABC):
    ratio: float  # to taste; negative pulls downwards
    _goal: float = field(default=np.inf, init=False)
    _near: int = field(default=1, init=False)

    # Full travel aims at the mean of this share of the tracks: at the top, and at the bottom.
    shares: ClassVar[tuple[float, float]]
    lacking: ClassVar[str]  # ends the sentence "No track ..."
    lasting: ClassVar[bool] = True  # whether it favours the same tracks at every step
    choice: ClassVar[int] = LEAST_CHOICE
    # Whether its low end has tracks that taste ranks low for that very reason, such as rare ones.
    roams_downwards: ClassVar[bool] = False

    @property
    @abstractmethod
    def scale(self) -> Scale: ...

    @abstractmethod
    def levels(self, previous: int | None, tracks: Ints) -> Ints: ...

    @abstractmethod
    def reason(self, previous: int | None, track: int) -> str | None:
        """What this slider liked about the track, unless that would be saying too much."""

    def notes(self, eligible: Ints, length: int) -> list[str]:
        """What a mix of this length should say, if the `eligible` tracks cannot give its wish."""
        return []

    def aim(self, levels: Ints, taste: Floats, length: int) -> None:
        """Fix where full travel leads. Taste follows steered picks, so a moving goal would run.

        levels, taste: the level and the probability of every track that the mix may hold.
        """
        choice = self._choice(length, len(levels))
        near = max(
            int(NEAR_SHARE * len(levels)), NEAR_PER_CHOICE * self.choice * length, FEWEST_NEAR
        )
        self._near = len(levels) if self.roams_downwards and self.ratio < 0 else near
        self._goal = self._full_travel(levels, taste, choice)

    def _full_travel(self, levels: Ints, taste: Floats, choice: int) -> float:
        scale, sizes = self._rising, self._sizes(levels)
        share_goal = top_mean(max(self._share * self._ranked(sizes), choice), sizes, scale)
        within_reach = top_mean(choice, self._near_sizes(levels, taste), scale)
        # Seeds that already lie at that end still move: half of the way that is left.
        usual = float(np.bincount(levels, taste, len(sizes)) @ scale.values)
        return max(min(share_goal, within_reach), (usual + within_reach) / 2)

    def pull(self, levels: Ints, chances: Floats) -> Floats:
        """What to add to each track's logit, given each one's unsteered chance."""
        scale, travel = self._rising, abs(self.ratio)
        masses = np.bincount(levels, chances, len(scale.values)).astype(float)
        near_sizes = self._near_sizes(levels, chances)
        full = min(self._goal, top_mean(self._choice(1, len(levels)), near_sizes, scale))
        if travel <= 1:
            start = float(masses @ scale.values)
            goal = start + travel * (full - start)
        else:
            goal = full + (1 - 1 / travel) * (top_mean(1, self._sizes(levels), scale) - full)
        return (strength_for(goal, masses, scale) * (scale.rewards - 0.5)).take(levels)

    def _choice(self, picks: int, tracks: int) -> int:
        return max(min(self.choice * picks, tracks // NEAR_PER_CHOICE), 1)

    def _sizes(self, levels: Ints) -> Ints:
        return np.bincount(levels, minlength=len(self.scale.values))

    def _near_sizes(self, levels: Ints, taste: Floats) -> Ints:
        return self._sizes(levels if len(levels) <= self._near else levels[best(taste, self._near)])

    @property
    def _rising(self) -> Scale:
        """The scale, turned so that this slider pulls upwards."""
        return self.scale if self.ratio > 0 else Scale(-self.scale.values, 1 - self.scale.rewards)

    @property
    def _share(self) -> float:
        return self.shares[self.ratio < 0]

    def _ranked(self, sizes: Ints) -> int:
        return int(sizes.sum() - sizes[UNKNOWN])
