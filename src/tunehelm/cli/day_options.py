"""From a station's options, as they are typed, to the fields of a request."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tunehelm.errors import InputError
from tunehelm.mixing.request import Mix

# An id may hold an @ of its own, so only a date or Unix seconds counts as a time.
_TIMED = re.compile(r"(.+)@(\d{4}-\d\d.*|\d{9,}(?:\.\d+)?)")


def with_day(fields: dict[str, Any], after: Sequence[Path]) -> dict[str, Any]:
    results = [_result(path) for path in after]
    played: list[Any] = [track for result in results for track in result.tracks]
    played += map(_played, fields.get("played", ()))
    day: dict[str, Any] = {"played": played, "pins": list(map(_pin, fields.get("pins", ())))}
    if ends := [result.ends_at for result in results if result.ends_at]:
        day["now"] = fields.get("now") or max(ends)
    return fields | {name: value for name, value in day.items() if value}


def _result(path: Path) -> Mix:
    try:
        return Mix.model_validate(json.loads(path.read_bytes()))
    except OSError as error:
        raise InputError(f"--after {path}: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise InputError(f"--after takes what `mix --json` wrote, and {path} is not.") from error


def _played(text: str) -> dict[str, str]:
    timed = _TIMED.fullmatch(text)
    return {"id": timed[1], "starts_at": timed[2]} if timed else {"id": text}


def _pin(text: str) -> dict[str, str]:
    position, sign, track = text.partition("=")
    if not (sign and track):
        raise InputError(f"--pin takes POSITION=TRACK, such as 1=t7, not {text!r}.")
    return {"position": position.strip(), "track": track}
