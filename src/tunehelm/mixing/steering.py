"""The sliders of one mix."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError
from tunehelm.mixing.calibration import Response
from tunehelm.mixing.reasons import SIMILAR_SOUND, times_played
from tunehelm.mixing.request import Steer
from tunehelm.model.scales import UNKNOWN, Attribute, Scale, Scales, Sound, familiarity

# With taste at 0, it still counts for this share of the strongest slider, and so breaks ties.
LEAST_TASTE = 0.01


@dataclass
class Slider(ABC):
    ratio: float  # to taste; negative pulls downwards
    _goal: float | None = field(default=None, init=False)

    # How far full travel may take one step from taste, as a divergence in nats.
    budget: ClassVar[float]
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

    def pull(self, levels: Ints, taste_odds: Floats, pick_odds: Floats) -> Floats:
        """What to add to each track's logit. `pick_odds` is taste as sharpened for picking."""
        sign, travel = np.sign(self.ratio), abs(self.ratio)
        reach = Response.of(taste_odds, levels, self.scale, sign).reach(self.budget, travel)
        response = Response.of(pick_odds, levels, self.scale, sign)
        start = response.means[0]
        goal = start + min(travel, 1) * (self._limit(reach) - start)
        return (sign * response.strength_for(goal) * (self.scale.rewards - 0.5)).take(levels)

    def _limit(self, reach: float) -> float:
        # Taste follows the steered tracks, so a goal that moved with it would run away.
        if self._goal is None or not self.lasting:
            self._goal = reach
        return min(reach, self._goal)


@dataclass
class Smooth(Slider):
    sound: Sound

    budget = 4.5
    lacking = "has acoustic columns, such as energy or tempo"
    lasting = False

    @property
    def scale(self) -> Scale:
        return self.sound.scale

    def levels(self, previous: int | None, tracks: Ints) -> Ints:
        if previous is None:
            return np.full(len(tracks), UNKNOWN)
        return self.sound.levels(previous, tracks)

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
    budget = 4.0
    lacking = "differs in popularity or in plays"

    def words(self, track: int) -> str:
        rank = self.scale.rewards[self.attribute.levels[track]]
        share, end = (1 - rank, "most") if rank > 0.5 else (rank, "least")
        return f"among the {np.ceil(100 * share):.0f}% {end} popular"


@dataclass
class Recent(AttributeSlider):
    data: Dataset

    budget = 3.0
    lacking = "differs in release year"

    def words(self, track: int) -> str:
        return f"released in {self.data.catalog.number('year')[track]:.0f}"


@dataclass
class Familiar(AttributeSlider):
    data: Dataset
    listener: int

    budget = 3.0
    lacking = "has been played more than another by this listener"

    def words(self, track: int) -> str:
        return times_played(self.data.plays_by(self.listener)[track])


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
