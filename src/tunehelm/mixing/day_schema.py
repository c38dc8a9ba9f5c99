"""The parts of a station's request: what has played, quotas and pins."""

import re
from collections.abc import Mapping
from datetime import datetime
from numbers import Integral
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, PlainSerializer, model_validator

from tunehelm.mixing.schema import UserInput

MAX_LENGTH = 10_000
MAX_QUOTAS, MAX_PINS = 20, 500
YEAR_MINUTES = 366 * 24 * 60

# Near the ends of the calendar, a local time has no timestamp.
Moment = Annotated[datetime, Field(gt=datetime(1900, 1, 1), lt=datetime(3000, 1, 1))]
# A result is plain JSON however it is dumped.
Stamp = Annotated[datetime, PlainSerializer(datetime.isoformat, str)]
Words = Annotated[str, Field(max_length=1000)]
Minutes = Annotated[float, Field(ge=0, le=YEAR_MINUTES)]
Count = Annotated[int, Field(ge=0, le=MAX_LENGTH)]

_QUOTA = re.compile(
    r"\s*(at[ -]least|at[ -]most|exactly)\s+(\d{1,9})(?:\s+tracks?)?"
    r"(?:(?:\s+(?:an?|per|each)\s+|\s*/\s*)(hour|mix))?(?:\s+where\s|\s*:)(.+)",
    re.IGNORECASE | re.DOTALL,
)


class Played(UserInput):
    """A track that came before the mix."""

    id: Words
    starts_at: Moment | None = None  # by default, it ended when the next one began


class Pin(UserInput):
    position: Annotated[int, Field(ge=1, le=MAX_LENGTH)]
    track: Words  # an id, a path or words


class Quota(UserInput):
    """How many tracks meet a condition, in each hour or in the whole mix."""

    where: Words
    at_least: Count = 0
    at_most: Count | None = None
    per: Literal["hour", "mix"] = "mix"

    @model_validator(mode="after")
    def _has_limits(self) -> Self:
        if not self.at_least and self.at_most is None:
            raise ValueError("A quota needs at_least, at_most or both.")
        if self.at_most is not None and self.at_least > self.at_most:
            raise ValueError(f"at_least {self.at_least} is above at_most {self.at_most}.")
        return self

    def __str__(self) -> str:
        limits = [f"at least {self.at_least}"] if self.at_least else []
        limits += [f"at most {self.at_most}"] if self.at_most is not None else []
        said = f"exactly {self.at_least}" if self.at_least == self.at_most else " and ".join(limits)
        return f"{said}{' an hour' * (self.per == 'hour')} where {self.where.strip()}"


def _as_played(given: Any) -> Any:
    """Take an id alone, and a track of an earlier result as it is."""
    if isinstance(given, str | Integral):
        return {"id": str(given)}
    fields = vars(given) if isinstance(given, BaseModel) else given
    if isinstance(fields, Mapping) and "reason" in fields:
        return {name: fields[name] for name in Played.model_fields if name in fields}
    return given


def _as_quota(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    if not (parts := _QUOTA.fullmatch(given)):
        raise ValueError(
            f"Cannot read the quota {given[:100]!r}. Write one such as "
            '"at least 2 an hour where year>=2025" or "at most 3 where genre=jazz".'
        )
    kind, count, per, where = parts.groups("mix")
    limits = {"least": ["at_least"], "most": ["at_most"]}.get(kind.lower()[3:])
    counts = dict.fromkeys(limits or ["at_least", "at_most"], int(count))
    return {"where": where.strip(), "per": per.lower(), **counts}


_one_or_more = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
_Played = Annotated[Played, BeforeValidator(_as_played)]
_Quota = Annotated[Quota, BeforeValidator(_as_quota)]

PlayedList = Annotated[list[_Played], Field(max_length=MAX_LENGTH), _one_or_more]
Quotas = Annotated[list[_Quota], Field(max_length=MAX_QUOTAS), _one_or_more]
Pins = Annotated[list[Pin], Field(max_length=MAX_PINS)]
