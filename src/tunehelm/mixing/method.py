"""What every method offers, from a table of counts to the default engine."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import NOBODY, Dataset
from tunehelm.catalog.lately import Lately
from tunehelm.model.atlas import Atlas
from tunehelm.model.head import Head
from tunehelm.model.neighbours import Neighbours
from tunehelm.model.person import Person
from tunehelm.model.scales import Scales
from tunehelm.model.scenes import Scenes
from tunehelm.progress import Progress, silent

Outcome = Literal["finish", "skip", "like", "dislike"]


@dataclass(frozen=True)
class Context:
    """What came before the track that is wanted."""

    history: Ints  # track rows, oldest first; may be empty
    listener: int = NOBODY
    time: float = float("nan")  # Unix seconds
    lately: Lately = field(default_factory=Lately)
    # Whether what the listener plays these days is wanted, and the history only stands in for it.
    current_taste: bool = False
    person: Person | None = None  # the listener at this time, where that has been worked out

    def person_in(self, data: Dataset) -> Person | None:
        return self.person or Person.of(data, self.listener, self.lately, self.time)

    @property
    def is_personal(self) -> bool:
        return self.listener != NOBODY or self.lately.is_stored

    def then(self, track: int) -> Self:
        return replace(self, history=np.append(self.history, track))


@dataclass(frozen=True)
class Fitting:
    """What a fit takes besides its data."""

    seed: int = 0
    progress: Progress = silent
    settings: dict[str, Any] = field(default_factory=dict)  # overrides of `Method.settings`


@dataclass(frozen=True)
class Method(ABC):
    """A fitted next-track model, which is stepped through a history.

    A method is a frozen dataclass of arrays, plain values and other such dataclasses, which is all
    that saving needs. It never changes a state: `advance` returns a new one. Unless a method
    overrides `start` and `advance`, its state is the `Context`.
    """

    data: Dataset

    # Each setting that can be tuned, with the values worth trying. The first is the default.
    settings: ClassVar[dict[str, tuple[Any, ...]]] = {}
    # Settings that say what is wanted, and so are not for tuning to choose.
    untuned: ClassVar[tuple[str, ...]] = ()

    @classmethod
    @abstractmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        """Learn from `data`, or raise `MissingDataError` to say what it lacks."""

    @classmethod
    def chosen(cls, fitting: Fitting) -> dict[str, Any]:
        """The value of every setting in this fit."""
        return {name: values[0] for name, values in cls.settings.items()} | fitting.settings

    @cached_property
    def scales(self) -> Scales:
        """What the sliders act on. It lives here in order to be saved with the model."""
        return Scales.of(self.data)

    @cached_property
    def atlas(self) -> Atlas | None:
        """What a radio learns over. None for a method that learns from outcomes by itself."""
        members = Neighbours.of(self.data).members
        return Atlas.of(self.data, members, Scenes.of(self.data, members))

    def start(self, context: Context) -> Any:
        return context

    def advance(self, state: Any, track: int, outcome: Outcome = "finish") -> Any:
        return state.then(track)

    @abstractmethod
    def scores(self, state: Any, allowed: Ints) -> Floats:
        """The log-probability, up to a constant, that each allowed track comes next.

        `allowed` holds distinct track rows in rising order. Every score is finite.
        """

    def rough_scores(self, state: Any, allowed: Ints) -> Floats:
        """Scores that may be cheaper and less exact, for when they only break ties."""
        return self.scores(state, allowed)

    def belonging(self, state: Any, tracks: Ints) -> Floats | float:
        """What to add to each track's score throughout a mix that starts from this state."""
        return 0.0

    def track_vectors(self) -> Floats | None:
        """Unit rows that are close for tracks of one style, if the method has any."""
        return None

    def steering_head(self) -> Head | None:
        """A network that adjusts steering in closed form, if the method has one."""
        return None

    def reason(self, state: Any, track: int) -> str | None:
        """A few true words on what raised this track's score, if the method can tell."""
        return None

    def notes(self) -> list[str]:
        """What every result of this method should say."""
        return []

    def findings(self) -> list[str]:
        """What training found out about the library, for the one who ran it."""
        return []

    def laid_over(self, data: Dataset, fitting: Fitting) -> Self:
        """This method for a library that has changed since the fit. Rows may have moved.

        Methods whose fit is slow override this to carry their weights across.
        """
        return self.fit(data, fitting)
