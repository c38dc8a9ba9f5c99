"""The sliders of one mix."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Labels
from tunehelm.errors import InputError
from tunehelm.mixing.calibration import top_mean
from tunehelm.mixing.filters import counted
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.reasons import SIMILAR_SOUND, times_played
from tunehelm.mixing.request import Steer
from tunehelm.mixing.slider import Slider
from tunehelm.model.scales import UNKNOWN, Attribute, Scale, Sound, familiarity, kinship

# With taste at 0, it still counts for this share of the strongest slider, and so breaks ties.
LEAST_TASTE = 0.01
# Analysed sound has more dimensions than the columns, so its close pairs have lower cosines.
CLOSE_RANK = 0.97


@dataclass
class Smooth(Slider):
    sound: Sound

    shares = 0.0105, 0
    lacking = "is analysed, or has acoustic columns such as energy or tempo"
    lasting = False

    @property
    def scale(self) -> Scale:
        return self.sound.scale

    def levels(self, previous: int | None, tracks: Ints) -> Ints:
        if previous is None:
            return np.full(len(tracks), UNKNOWN)
        return self.sound.levels(previous, tracks)

    def _full_travel(self, levels: Ints, taste: Floats, choice: int) -> float:
        # Among all pairs of tracks, since each step has another track to sound like.
        pairs = np.append(0, np.diff(self.scale.rewards[1:], prepend=0))
        return top_mean(self._share, pairs, self.scale)

    def reason(self, previous: int | None, track: int) -> str | None:
        level = self.levels(previous, np.array([track]))[0]
        close = self.scale.values[level] > SIMILAR_SOUND or self.scale.rewards[level] > CLOSE_RANK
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
    shares = 0.028, 0.3
    lacking = "differs in popularity or in plays"
    roams_downwards = True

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
    plays: Floats  # this listener's, of each track

    shares = 0.15, 0.15
    lacking = "has been played more than another by this listener"
    roams_downwards = True

    def words(self, track: int) -> str:
        if not self.plays[track] and self.scale.values[self.attribute.levels[track]] > 0:
            return "you played another version"
        return times_played(self.plays[track])

    def notes(self, eligible: Ints, length: int) -> list[str]:
        is_known = self.scale.values.take(self.levels(None, eligible)) > 0
        wished = int((is_known == (self.ratio > 0)).sum())
        if abs(self.ratio) < 1 or wished >= length:
            return []
        few = f"Only {counted(wished, 'track')}" if wished else "No track"
        if self.ratio > 0:
            return [f"{few} that you have played can be in this mix, so others fill it."]
        return [
            f"{few} that you have not played can be in this mix, so your least played fill it. "
            "For new ones, import a music folder or a table of tracks."
        ]

    def _ranked(self, sizes: Ints) -> int:
        # The tracks that they have played, which may be few beside the whole library.
        return int(sizes[self.scale.values > 0].sum())


class Long(AttributeSlider):
    shares = 0.1, 0.1
    lacking = "differs in duration"

    def words(self, track: int) -> str:
        return "a long track" if self.ratio > 0 else "a short track"


class SameArtist(AttributeSlider):
    shares = 0, 0
    choice = 0
    lacking = "differs in being by a seed's artist"

    def words(self, track: int) -> str:
        return "more by a seed's artist" if self.ratio > 0 else "by another artist than the seeds"


class SameLabel(SameArtist):
    lacking = "differs in being on a seed's label"

    def words(self, track: int) -> str:
        return "on a seed's label" if self.ratio > 0 else "on another label than the seeds"


def _plays_so_far(data: Dataset, context: Context) -> Floats:
    """With those of the radio, and those of versions that no mix can hold."""
    stored, fresh, size = data.plays_by(context.listener), context.lately.plays, len(data.catalog)
    played = np.flatnonzero(stored)
    tracks = data.stand_ins[np.append(played, fresh.tracks)]
    return np.bincount(tracks, np.append(stored[played], fresh.values), size).astype(np.float32)


def slider_named(name: str, ratio: float, method: Method, context: Context) -> Slider:
    data, scales = method.data, method.scales

    def kin(labels: Labels | None) -> Attribute:
        return kinship(data.catalog, labels, context.history)

    def familiar() -> Slider:
        plays = _plays_so_far(data, context)
        return Familiar(ratio, familiarity(data.catalog, plays), plays)

    makers: dict[str, Callable[[], Slider]] = {
        "smooth": lambda: Smooth(ratio, scales.sound),
        "popular": lambda: Popular(ratio, scales.popularity),
        "recent": lambda: Recent(ratio, scales.year, data),
        "familiar": familiar,
        "long": lambda: Long(ratio, scales.duration),
        "same_artist": lambda: SameArtist(ratio, kin(data.catalog.artists)),
        "same_label": lambda: SameLabel(ratio, kin(data.catalog.categories.get("label"))),
    }
    return makers[name]()


def sliders_of(
    steer: Steer, method: Method, context: Context, eligible: Ints
) -> tuple[list[Slider], list[str]]:
    """The sliders that act, and a note for each one that has no data behind it."""
    weights = steer.model_dump()
    strongest = max(map(abs, weights.values()))
    if not strongest:
        raise InputError("Every slider is 0, taste too. Raise taste or another slider.")
    # As shares of the strongest, or the floor under taste could underflow to 0.
    weights = {name: weight / strongest for name, weight in weights.items()}
    taste = max(weights.pop("taste"), LEAST_TASTE)
    sliders, notes = [], []
    for name in filter(weights.get, weights):
        slider = slider_named(name, weights[name] / taste, method, context)
        if slider.scale.is_flat:
            notes.append(f"The {name} slider has no effect: no track {slider.lacking}.")
        elif slider.lasting and len(eligible) > 1 and not np.ptp(slider.levels(None, eligible)):
            lacking = f"no track that passes the filters {slider.lacking}"
            notes.append(f"The {name} slider has no effect: {lacking}.")
        else:
            sliders.append(slider)
    return sliders, notes
