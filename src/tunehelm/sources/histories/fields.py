"""Reading the fields of an export's row, and the reasons for leaving a row out."""

import math
from datetime import UTC, datetime
from typing import Any

from tunehelm.catalog.batch import SKIP_UNDER_MS, Outcome
from tunehelm.sources.names import plain_name

DAMAGED = "damaged row"
NOT_MUSIC = "podcast, audiobook or video"
NO_NAMES = "no artist or no title"
NO_TIME = "no valid time"
NOW_PLAYING = "was still playing"
NOT_UNICODE = "bytes that are not UTF-8"
# 2000 and 2100. Services and players with no clock write 1970.
_EARLIEST, _LATEST = 946_684_800, 4_102_444_800
_LARGEST_COUNT = 2**31
# What a row of the wrong shape raises when it is taken apart.
WRONG_SHAPE = (AttributeError, LookupError, OverflowError, TypeError, ValueError)


class LeftOutError(Exception):
    """A row is not imported. The message is the reason that the summary gives."""


def is_dated(seconds: float) -> bool:
    return _EARLIEST < seconds < _LATEST


def outcome_of(ms_played: float, *, finished: bool, ended_by_listener: bool) -> Outcome:
    if finished or ms_played >= SKIP_UNDER_MS:
        return Outcome.PLAYED
    if ended_by_listener:
        return Outcome.SKIPPED
    raise LeftOutError("stopped within 30 seconds, but not by a skip")


def number(value: Any) -> float:
    """From a JSON value or a cell. Nothing is 0, and so is anything below that."""
    parsed = float(value or 0)
    if not math.isfinite(parsed):
        raise LeftOutError(DAMAGED)
    return max(parsed, 0.0)


def epoch_seconds(value: Any) -> float:
    """From Unix time in seconds or in milliseconds, which services mix."""
    time = number(value)
    return time / 1000 if time > _LATEST else time


def known_numbers(**values: Any) -> tuple[tuple[str, float], ...]:
    """Optional whole numbers, for `Song.columns`. Zero and unreadable ones are unknown."""
    known = []
    for name, value in values.items():
        try:
            whole = round(float(value or 0))
        except WRONG_SHAPE:
            continue
        if 0 < whole < _LARGEST_COUNT:
            known.append((name, whole))
    return tuple(known)


def tidy(name: Any) -> str:
    """A name as text. JSON may hold null for it, or a number for a title such as 1979."""
    if not isinstance(name, str):
        if not isinstance(name, int | None):
            raise LeftOutError(DAMAGED)
        return "" if name is None else str(name)
    return plain_name(name)


def iso_seconds(text: str) -> float:
    """Unix seconds from ISO 8601, which is in UTC unless it says otherwise."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise LeftOutError(NO_TIME) from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
