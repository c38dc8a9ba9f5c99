"""Requests and results: the one schema of the CLI, Python and batch files."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_LENGTH = 10_000
DEFAULT_LENGTH = 20

Share = Annotated[float, Field(ge=0, le=1)]
Slider = Annotated[float, Field(ge=-1, le=1)]


class Schema(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


class Steer(Schema):
    """The sliders. Each counts by its ratio to `taste`."""

    taste: Share = 1
    smooth: Share = 0
    popular: Slider = 0
    recent: Slider = 0
    familiar: Slider = 0


class Request(Schema):
    seeds: Annotated[list[str], Field(max_length=MAX_LENGTH)] = []
    listener: str | None = None
    method: str = "default"


class NextRequest(Request):
    """The plain ranking: no rules, no steering, repeats allowed."""

    top: Annotated[int, Field(ge=1)] = 10


class MixRequest(Request):
    length: Annotated[int, Field(ge=1, le=MAX_LENGTH)] | None = None
    minutes: Annotated[float, Field(gt=0, le=MAX_LENGTH)] | None = None
    preset: str | None = None
    steer: Steer = Steer()  # sliders that are given here override the preset's
    seed: Annotated[int, Field(ge=0)] | None = None  # the same number gives the same mix
    now: datetime | None = None

    # How many other tracks must lie between two of one artist, or of one album.
    artist_gap: Annotated[int, Field(ge=0, le=MAX_LENGTH)] = 3
    album_gap: Annotated[int, Field(ge=0, le=MAX_LENGTH)] = 5
    artists: list[str] = []
    exclude_artists: list[str] = []
    genres: list[str] = []
    exclude_genres: list[str] = []
    min_year: int | None = None
    max_year: int | None = None
    min_seconds: Annotated[float, Field(ge=0)] | None = None
    max_seconds: Annotated[float, Field(ge=0)] | None = None
    where: list[str] = []  # conditions such as "tempo>=120"; all must hold
    rested_days: Annotated[float, Field(ge=0)] | None = None  # leave out what was heard since

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if self.length is not None and self.minutes is not None:
            raise ValueError("give a length in tracks or in minutes, not both")
        return self


class Pick(Schema):
    """One track of a result."""

    id: str
    title: str
    artists: list[str]
    score: float  # the log-probability that taste gave it
    reason: str
    album: str | None = None
    year: int | None = None
    duration_ms: int | None = None
    popularity: float | None = None
    path: str | None = None


class Mix(Schema):
    tracks: list[Pick]
    notes: list[str] = []
