"""The sliders of one mix."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError
from tunehelm.mixing.calibration import strength_for, top_mean
from tunehelm.mixing.reasons import SIMILAR_SOUND, times_played
from tunehelm.mixing.request import Steer
from tunehelm.model.scales import UNKNOWN, Attribute, Scale, Scales, Sound, familiarity

# With taste at 0, it still counts for this share of the strongest slider, and so breaks ties.
LEAST_TASTE = 0.01
# Full travel leaves at least this many tracks to choose from: at one step, and for each in the mix.
LEAST_CHOICE = 3


@dataclass
class Slider(ABC):
    ratio: float  # to taste; negative pulls downwards
    _goal: float = field(default=np.inf, init=False)

    # Full travel aims at the mean of this share of the tracks: at the top, and at the bottom.
    shares: ClassVar[tuple[float, float]]
    lacking: ClassVar[str]
    lasting: ClassVar[bool] = True  # whether it favours the same tracks at every step

    @property
    @abstractmethod
    def scale(self) -> Scale: ...

    @abstractmethod
    def levels(self, previous: int | None, tracks: Ints) -> Ints: ...

    @abstractmethod
    def reason(self, previous: int | None, track: int) -> str | None:
        """What this slider liked about the track, unless that would be saying too much."""

    def aim(self, levels: Ints, taste: Floats, length: int) -> None:
        """Fix where full travel leads. Taste follows steered picks, so a moving goal would run.

        levels, taste: the level and the probability of every track that the mix may hold.
        """
        scale, sizes = self._rising, np.bincount(levels, minlength=len(self.scale.values))
        choice = LEAST_CHOICE * length
        share_goal = top_mean(max(self._share * self._ranked(sizes), choice), sizes, scale)
        # Seeds that already lie at that end still move: half of the way that is left.
        usual = float(np.bincount(levels, taste, len(sizes)) @ scale.values)
        self._goal = max(share_goal, (usual + top_mean(choice, sizes, scale)) / 2)

    def pull(self, levels: Ints, chances: Floats) -> Floats:
        """What to add to each track's logit, given each one's unsteered chance."""
        scale, travel = self._rising, abs(self.ratio)
        sizes = np.bincount(levels, minlength=len(scale.values))
        masses = np.bincount(levels, chances, len(sizes)).astype(float)
        full = min(self._goal, top_mean(LEAST_CHOICE, sizes, scale))
        if travel <= 1:
            start = float(masses @ scale.values)
            goal = start + travel * (full - start)
        else:
            goal = full + (1 - 1 / travel) * (top_mean(1, sizes, scale) - full)
        return (strength_for(goal, masses, scale) * (scale.rewards - 0.5)).take(levels)

    @property
    def _rising(self) -> Scale:
        """The scale, turned so that this slider pulls upwards."""
        return self.scale if self.ratio > 0 else Scale(-self.scale.values, 1 - self.scale.rewards)

    @property
    def _share(self) -> float:
        return self.shares[self.ratio < 0]

    def _ranked(self, sizes: Ints) -> int:
        return int(sizes.sum() - sizes[UNKNOWN])


@dataclass
class Smooth(Slider):
    sound: Sound

    shares = 0.0095, 0
    lacking = "has acoustic columns, such as energy or tempo"
    lasting = False

    @property
    def scale(self) -> Scale:
        return self.sound.scale

    def levels(self, previous: int | None, tracks: Ints) -> Ints:
        if previous is None:
            return np.full(len(tracks), UNKNOWN)
        return self.sound.levels(previous, tracks)

    def aim(self, levels: Ints, taste: Floats, length: int) -> None:
        # Among all pairs of tracks, since each step has another track to sound like.
        pairs = np.append(0, np.diff(self.scale.rewards[1:], prepend=0))
        self._goal = top_mean(self._share, pairs, self.scale)

    def reason(self, previous: int | None, track: int) -> str | None:
        close = self.scale.values[self.levels(previous, np.array([track]))[0]] > SIMILAR_SOUND
        return "sounds like the track before" if close else None


@dataclass
class AttributeSlider(Slider):
    attribute: Attribute

    @property
    def scale(self) -> Scale:
        return self.attribute.scale

    def levels(self, previous: int | None, tracks: Ints) -> Ints:
        return self.attribute.levels.take(tracks)

    def reason(self, previous: int | None, track: int) -> str | None:
        level = self.attribute.levels[track]
        return self.words(track) if self.ratio * (self.scale.rewards[level] - 0.5) > 0 else None

    @abstractmethod
    def words(self, track: int) -> str: ...


class Popular(AttributeSlider):
    shares = 0.024, 0.3
    lacking = "differs in popularity or in plays"

    def words(self, track: int) -> str:
        rank = self.scale.rewards[self.attribute.levels[track]]
        share, end = (1 - rank, "most") if rank > 0.5 else (rank, "least")
        return f"among the {np.ceil(100 * share):.0f}% {end} popular"


@dataclass
class Recent(AttributeSlider):
    data: Dataset

    shares = 0.2, 0.15
    lacking = "differs in release year"

    def words(self, track: int) -> str:
        return f"released in {self.data.catalog.number('year')[track]:.0f}"


@dataclass
class Familiar(AttributeSlider):
    data: Dataset
    listener: int

    shares = 0.15, 0.15
    lacking = "has been played more than another by this listener"

    def words(self, track: int) -> str:
        return times_played(self.data.times_played(self.listener, track))

    def _ranked(self, sizes: Ints) -> int:
        # The tracks that they have played, which may be few beside the whole library.
        return int(sizes[self.scale.values > 0].sum())


def sliders_of(
    steer: Steer, data: Dataset, scales: Scales, listener: int
) -> tuple[list[Slider], list[str]]:
    """The sliders that act, and a note for each one that has no data behind it."""
    strongest = max(map(abs, steer.model_dump().values()))
    if not strongest:
        raise InputError("Every slider is 0, taste too. Raise taste or another slider.")
    taste = max(steer.taste, LEAST_TASTE * strongest)
    sliders: dict[str, Slider] = {
        "smooth": Smooth(steer.smooth / taste, scales.sound),
        "popular": Popular(steer.popular / taste, scales.popularity),
        "recent": Recent(steer.recent / taste, scales.year, data),
    }
    if steer.familiar:
        plays = familiarity(data, listener)
        sliders["familiar"] = Familiar(steer.familiar / taste, plays, data, listener)
    moved = {name: slider for name, slider in sliders.items() if slider.ratio}
    notes = [
        f"The {name} slider has no effect: no track {slider.lacking}."
        for name, slider in moved.items()
        if slider.scale.is_flat
    ]
    return [slider for slider in moved.values() if not slider.scale.is_flat], notes
