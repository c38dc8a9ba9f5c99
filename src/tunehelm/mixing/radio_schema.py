"""What a radio is asked and what it answers: one schema for Python, the CLI and HTTP."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import ConfigDict, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from tunehelm.catalog.dataset import DAY_SECONDS
from tunehelm.errors import InputError
from tunehelm.mixing.method import Outcome
from tunehelm.mixing.request import STATION_FIELDS, MixRequest, Pick, Steer
from tunehelm.mixing.schema import Schema, UserInput

MOST_UPCOMING = 20

# Chosen by the caller, so that a call which is sent again counts once.
Key = Annotated[str, Field(min_length=1, max_length=200)]


class UnknownRadioError(InputError):
    """No radio has this id: it never existed, was ended, or was pruned."""


def _without_station_fields(schema: dict[str, Any]) -> None:
    for name in STATION_FIELDS:
        del schema["properties"][name]


class RadioRequest(MixRequest):
    """A mix's request, less the fields that need an end or a timetable."""

    model_config = ConfigDict(json_schema_extra=_without_station_fields)

    length: SkipJsonSchema[None] = None
    minutes: SkipJsonSchema[None] = None
    toward: SkipJsonSchema[None] = None
    curve: SkipJsonSchema[None] = None

    @model_validator(mode="before")
    @classmethod
    def _endless(cls, fields: Any) -> Any:
        for name in ("length", "minutes", "toward", "curve"):
            if isinstance(fields, dict) and fields.get(name) is not None:
                raise ValueError(f"A radio has no end, so it takes no {name}. Make a mix instead.")
        for name in STATION_FIELDS:
            if isinstance(fields, dict) and fields.get(name):
                raise ValueError(f"A radio keeps no timetable, so it takes no {name}. Chain mixes.")
        return fields


class Feedback(UserInput):
    track_id: str
    outcome: Outcome
    ms_played: Annotated[float, Field(ge=0, le=1000 * DAY_SECONDS)] | None = (
        None  # how much was heard
    )
    key: Key | None = None


class Next(UserInput):
    key: Key | None = None


class Upcoming(UserInput):
    count: Annotated[int, Field(ge=0, le=MOST_UPCOMING)]


class RadioSummary(Schema):
    id: str
    listener: str
    seeds: list[str]
    started: datetime
    last_used: datetime


class RadioState(RadioSummary):
    steer: Steer
    playing: Pick | None  # the latest track that `next` gave
    notes: list[str]
