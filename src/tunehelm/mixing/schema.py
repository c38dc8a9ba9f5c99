"""The base of every request and result, and what a user is told when a field is wrong."""

import reprlib
from difflib import get_close_matches
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from tunehelm.errors import InputError

_KINDS = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "array": "a list of texts",
    "date-time": "a date and time such as 2025-03-01T18:00",
}


class Schema(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


class UserInput(Schema):
    """Fields that a user fills in. A wrong one raises `InputError`, with what is allowed."""

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            faults = dict.fromkeys(_explain(type(self), fault) for fault in error.errors()[:5])
            raise InputError(" ".join(faults)) from None


def _explain(kind: type[BaseModel], fault: ErrorDetails) -> str:
    if fault["type"] == "value_error":  # from a nested input or a validator: already in words
        return str(fault["ctx"]["error"])
    name = str(fault["loc"][0]) if fault["loc"] else ""
    fields, nested = _allowed_values(kind)
    if name in fields:
        given = fault["input"]
        shown = f"{given:.12g}" if isinstance(given, float) else reprlib.repr(given)
        return f"{name} must be {fields[name]}, not {shown}."
    if name in nested:
        return f"{name} belongs inside {nested[name]}."
    close = get_close_matches(name[:100], fields, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The fields are: {', '.join(fields)}."
    return f"There is no field {reprlib.repr(name)}. {advice}"


@cache
def _allowed_values(kind: type[BaseModel]) -> tuple[dict[str, str], dict[str, str]]:
    """What each field allows, in words, and for each nested field the field that holds it."""
    schema = kind.model_json_schema()
    fields: dict[str, str] = {}
    nested: dict[str, str] = {}
    for name, field in schema["properties"].items():
        if "$ref" in field:
            inner = schema["$defs"][field["$ref"].rpartition("/")[2]]["properties"]
            fields[name] = f"an object with any of {', '.join(inner)}"
            nested |= dict.fromkeys(inner, name)
        else:
            optional_or_plain = field.get("anyOf", [field])[0]
            fields[name] = _in_words(optional_or_plain)
    return fields, nested


def _in_words(field: dict[str, Any]) -> str:
    kind = _KINDS.get(field.get("format", field["type"]), field["type"])
    match field:
        case {"enum": values}:
            return f"one of {', '.join(values)}"
        case {"items": {"type": "integer"} as item}:
            return f"one or more, each {_in_words(item)}"
        case {"minimum": low, "maximum": high}:
            return f"{kind} from {low:.12g} to {high:.12g}"
        case {"exclusiveMinimum": low, "maximum": high}:
            return f"{kind} above {low:.12g} and up to {high:.12g}"
        case {"minimum": low}:
            return f"{kind} of {low:.12g} or more"
        case {"maxItems": most}:
            return f"{kind}, at most {most}"
    return kind
