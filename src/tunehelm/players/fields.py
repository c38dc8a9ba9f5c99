"""Reading replies in which any field may be absent, or of another type than was documented."""

import math
from datetime import UTC, datetime
from typing import Any

Json = dict[str, Any]


def field(reply: Any, *keys: str) -> Any:
    for key in keys:
        reply = reply.get(key) if isinstance(reply, dict) else None
    return reply


def rows(reply: Any, *keys: str) -> list[Json]:
    """Old Subsonic servers give a list of one as that one, and an empty list as ""."""
    return [row for row in _listed(field(reply, *keys)) if isinstance(row, dict)]


def texts(value: Any) -> list[str]:
    """A title such as 1979 may come as a number, and JSON may hold half of a surrogate pair."""
    said = (str(it) for it in _listed(value) if isinstance(it, str | int | float))
    return [it.encode(errors="replace").decode() for it in said if it]


def text(value: Any) -> str:
    return next(iter(texts(value)), "")


def number(value: Any) -> float:
    """0 where there is none."""
    try:
        found = float(value or 0)
    except (TypeError, ValueError):
        return 0.0
    return found if math.isfinite(found) and 0 < found < 2**53 else 0.0


def moment(value: Any) -> float | None:
    """Unix seconds from ISO 8601. Servers write the year 1, or 1970, for never."""
    try:
        time = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        return None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if time.year > 1970 else None


def tags_of(**values: Any) -> dict[str, list[str]]:
    return {name: texts(value) for name, value in values.items() if value}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
