"""What an evaluation measures, and how."""

from typing import Annotated, Literal

from pydantic import Field

from tunehelm.mixing.request import MAX_LENGTH, Steer
from tunehelm.mixing.schema import UserInput

MAX_CASES = 100_000

Count = Annotated[int, Field(ge=1)]
Seed = Annotated[int, Field(ge=0, le=2**32 - 1)]


class Holdout(UserInput):
    """How the data is split."""

    by: Literal["playlist", "position", "time"] = "playlist"
    share: Annotated[float, Field(gt=0, le=0.9)] = 0.1
    cases: Annotated[int, Field(ge=1, le=MAX_CASES)] = 4000  # the most next-track cases
    seed: Seed = 0


class Plan(UserInput):
    """How every method is run on a split."""

    seeds: Annotated[tuple[Seed, ...], Field(min_length=1)] = (0,)  # one fit for each
    cutoffs: Annotated[tuple[Count, ...], Field(min_length=1)] = (1, 5, 10, 20)
    history: Count | None = None  # methods see only this many of the latest tracks
    sampled: bool = False  # also rank against 100 sampled negatives

    continuations: Annotated[int, Field(ge=0, le=MAX_CASES)] = 200
    prefix: Annotated[int, Field(ge=1, le=MAX_LENGTH)] = 10  # given of a list held out whole
    length: Annotated[int, Field(ge=1, le=MAX_LENGTH)] = 10
    steer: Steer = Steer()

    tune: Annotated[int, Field(ge=0)] = 0  # trials for each method, on validation data
    tune_for: Literal["repeats", "no_repeats", "mix"] = "repeats"
    against: tuple[str, ...] = ()  # the other side of paired differences; else the first method
