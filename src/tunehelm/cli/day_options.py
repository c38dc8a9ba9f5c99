"""A station's options, and the fields of a request that they fill."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from tunehelm.errors import InputError
from tunehelm.mixing.request import Mix

# An id may hold an @ of its own, so only a date or Unix seconds counts as a time.
_TIMED = re.compile(r"(.+)@(\d{4}-\d\d.*|\d{9,}(?:\.\d+)?)")


def _station(metavar: str | None, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="For a station")


def _separation(what: str) -> Any:
    return _station("MINUTES", f"From the end of a track until {what} may return.")


class Station:
    after: Annotated[
        list[Path] | None,
        _station("FILE", "Follow on from this earlier --json result, and its tracks. Repeatable."),
    ]
    played: Annotated[
        list[str] | None,
        _station("ID[@TIME]", "A track just played, and its start. Repeatable, oldest first."),
    ]
    track_separation: Annotated[float | None, _separation("its song")]
    artist_separation: Annotated[float | None, _separation("any artist of it")]
    album_separation: Annotated[float | None, _separation("its album")]
    quotas: Annotated[
        list[str] | None,
        _station("RULE", 'Such as "at least 2 an hour where year>=2025". Repeatable.', "--quota"),
    ]
    pins: Annotated[
        list[str] | None, _station("N=TRACK", "Put this track at position N. Repeatable.", "--pin")
    ]
    strict: Annotated[
        bool | None, _station(None, "Fail rather than relax a rule or come up short.", "--strict")
    ]


def with_day(context: typer.Context, fields: dict[str, Any]) -> dict[str, Any]:
    results = [_result(Path(path)) for path in context.params["after"] or ()]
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
