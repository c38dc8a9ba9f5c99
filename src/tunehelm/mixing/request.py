"""Requests and results: the one schema of the CLI, Python and batch files."""

# Pydantic copies each default, so lists are safe as defaults.
# ruff: noqa: RUF012

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from tunehelm.catalog.kinds import KINDS, Kind
from tunehelm.mixing.day_schema import MAX_LENGTH as MAX_LENGTH
from tunehelm.mixing.day_schema import (
    Minutes,
    Pins,
    PlayedList,
    Quotas,
    Stamp,
)
from tunehelm.mixing.day_schema import Moment as Moment
from tunehelm.mixing.day_schema import Words as Words
from tunehelm.mixing.schema import Schema, UserInput

DEFAULT_LENGTH = 20
MAX_DAILY_MIXES, MAX_DAILY_LENGTH = 12, 500
STATION_FIELDS = (
    *("played", "track_separation", "artist_separation", "album_separation"),
    *("quotas", "pins", "strict"),
)


def _as_list(given: Any) -> Any:
    """Take one value for a list of one, and paths and a data frame's numeric ids for text."""
    if isinstance(given, str | Integral | os.PathLike):
        given = [given]
    if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
        return given
    return [str(item) if isinstance(item, Integral | os.PathLike) else item for item in given]


Share = Annotated[float, Field(ge=0, le=1)]
Slider = Annotated[float, Field(ge=-1, le=1)]
Year = Annotated[int, Field(ge=0, le=9999)]
RandomSeed = Annotated[int, Field(ge=0)]
TextList = Annotated[list[str], Field(max_length=MAX_LENGTH), BeforeValidator(_as_list)]


class Steer(UserInput):
    """The sliders. Each counts by its ratio to `taste`."""

    taste: Share = 1
    smooth: Share = 0
    popular: Slider = 0
    recent: Slider = 0
    familiar: Slider = 0
    long: Slider = 0
    same_artist: Slider = 0
    same_label: Slider = 0


class TrainRequest(UserInput):
    method: str = "default"
    seed: Annotated[int, Field(ge=0, le=2**31 - 1)] = 0  # the same number gives the same model


class Request(UserInput):
    seeds: TextList = []
    listener: str | None = None
    method: str = "default"
    now: Moment | None = None


class NextRequest(Request):
    """The plain ranking: no rules, no steering, repeats allowed."""

    top: Annotated[int, Field(ge=1)] = 10


class RuledRequest(Request):
    """A length, and the rules."""

    length: Annotated[int, Field(ge=1, le=MAX_LENGTH)] | None = None
    minutes: Annotated[float, Field(gt=0, le=MAX_LENGTH)] | None = None

    player: Words | None = None  # only tracks that the listener can play there
    # How many other tracks must lie between two of one artist, or of one album.
    artist_gap: Annotated[int, Field(ge=0, le=MAX_LENGTH)] = 3
    album_gap: Annotated[int, Field(ge=0, le=MAX_LENGTH)] = 5
    exclude_tracks: TextList = []  # by id
    artists: TextList = []
    exclude_artists: TextList = []
    genres: TextList = []
    exclude_genres: TextList = []
    min_year: Year | None = None
    max_year: Year | None = None
    min_seconds: Annotated[float, Field(ge=0)] | None = None
    max_seconds: Annotated[float, Field(ge=0)] | None = None
    where: TextList = []  # conditions such as "tempo>=120"; all must hold
    # Kinds of track that stay out unless they are seeded or asked for.
    include: Annotated[list[Kind], Field(max_length=len(KINDS)), BeforeValidator(_as_list)] = []
    main_versions: bool = False  # only the most popular version of each song
    rested_days: Annotated[float, Field(ge=0)] | None = None  # leave out what was heard since

    @property
    def about_tracks(self) -> int:
        """Roughly how many tracks are wanted."""
        return self.length or (int(self.minutes / 3) + 1 if self.minutes else DEFAULT_LENGTH)

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if self.length is not None and self.minutes is not None:
            raise ValueError("Give a length in tracks or in minutes, not both.")
        return self


class MixRequest(RuledRequest):
    preset: str | None = None
    steer: Steer = Steer()  # sliders that are given here override the preset's
    seed: RandomSeed | None = None  # the same number gives the same mix
    toward: Words | None = None  # a track to arrive at
    curve: Words | None = None  # of energy or tempo, over the mix

    # For a station. `now` is the mix's start.
    played: PlayedList = []  # before it, oldest first
    # The minutes from the end of a track until its song, an artist of it or its album returns.
    track_separation: Minutes = 0
    artist_separation: Minutes = 0
    album_separation: Minutes = 0
    quotas: Quotas = []
    pins: Pins = []
    strict: bool = False  # fail, where a rule would yield or the mix would come up short

    @property
    def is_led(self) -> bool:
        """Whether it names tracks to start from or to head for."""
        return bool(self.seeds or self.played or self.toward)

    @property
    def is_for_station(self) -> bool:
        return any(getattr(self, name) for name in STATION_FIELDS)

    @model_validator(mode="after")
    def _pins_fit(self) -> Self:
        positions = [pin.position for pin in self.pins]
        if len(set(positions)) < len(positions):
            twice = max(positions, key=positions.count)
            raise ValueError(f"Two tracks are pinned at position {twice}. Move one.")
        if not self.minutes and (last := max(positions, default=0)) > self.about_tracks:
            raise ValueError(
                f"A track is pinned at position {last}, but the length is {self.about_tracks}."
            )
        return self


class SimilarRequest(RuledRequest):
    """The tracks that sound most like the seeds, nearest first, within the rules."""


class DailyRequest(UserInput):
    """The day's mixes, one for each side of a listener's taste."""

    listener: str | None = None
    method: str = "default"
    now: Moment | None = None  # its date picks the mixes
    player: Words | None = None
    count: Annotated[int, Field(ge=1, le=MAX_DAILY_MIXES)] | None = None  # by default, as fits
    length: Annotated[int, Field(ge=1, le=MAX_DAILY_LENGTH)] = DEFAULT_LENGTH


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
    start_ms: int | None = None  # within the file, where one file holds several tracks
    end_ms: int | None = None
    spotify_uri: str | None = None
    energy: float | None = None  # its rank in the library, from 0 to 1
    starts_at: Stamp | None = None  # in a mix that was given `now`


class Mix(Schema):
    tracks: list[Pick]
    notes: list[str] = []
    ends_at: Stamp | None = None  # the `now` of the mix that is to follow it


class NamedMix(Mix):
    name: str


class Daily(Schema):
    mixes: list[NamedMix]
    notes: list[str] = []
