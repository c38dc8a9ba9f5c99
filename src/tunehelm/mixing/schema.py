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
    "boolean": "true or false",
    "object": "an object of names and values",
    "array": "a list of texts",
    "date-time": "a date and time such as 2025-03-01T18:00",
}


class FieldError(InputError):
    """Bad input, with the path to the first field at fault, such as ("steer", "popular")."""

    def __init__(self, message: str, path: tuple[str | int, ...] = ()) -> None:
        super().__init__(message)
        self.path = path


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
            faults = error.errors(include_url=False)[:5]
            causes = dict.fromkeys(_explain(type(self), fault) for fault in faults)
            raise FieldError(" ".join(causes), path_of(faults[0])) from None


def build_schemas(kind: type[Schema] = Schema) -> None:
    """Build now what is deferred for a quick start, before threads can race to do it."""
    kind.model_rebuild()
    for subclass in kind.__subclasses__():
        build_schemas(subclass)


def path_of(fault: ErrorDetails) -> tuple[str | int, ...]:
    inner = fault.get("ctx", {}).get("error")
    return fault["loc"] + (inner.path if isinstance(inner, FieldError) else ())


def _explain(kind: type[BaseModel], fault: ErrorDetails) -> str:
    if fault["type"] == "value_error":  # from a nested input or a validator: already in words
        return str(fault["ctx"]["error"])
    name = str(fault["loc"][0]) if fault["loc"] else ""
    fields, nested = _allowed_values(kind)
    if fault["type"] == "missing":
        return f"{name} is missing. It must be {fields[name]}."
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
    for name, optional_or_plain in schema["properties"].items():
        field = optional_or_plain.get("anyOf", [optional_or_plain])[0]
        if "$ref" in field:
            field = schema["$defs"][field["$ref"].rpartition("/")[2]]
        if inner := field.get("properties"):
            fields[name] = f"an object with any of {', '.join(inner)}"
            nested |= dict.fromkeys(inner, name)
        else:
            fields[name] = _in_words(field)
    return fields, nested


def _in_words(field: dict[str, Any]) -> str:
    kind = _KINDS.get(field.get("format", field["type"]), field["type"])
    match field:
        case {"enum": values}:
            return f"one of {', '.join(values)}"
        case {"items": {"type": "integer"} as item}:
            return f"one or more, each {_in_words(item)}"
        case {"items": {"enum": values}}:
            return f"a list of any of {', '.join(values)}"
        case {"items": {"$ref": _}, "maxItems": most}:
            return f"a list of {field.get('minItems', 0)} to {most} objects"
        case {"maxLength": most}:
            return f"{kind} of {field.get('minLength', 0)} to {most} characters"
        case {"minimum": low, "maximum": high}:
            return f"{kind} from {low:.12g} to {high:.12g}"
        case {"exclusiveMinimum": low, "maximum": high}:
            return f"{kind} above {low:.12g} and up to {high:.12g}"
        case {"minimum": low}:
            return f"{kind} of {low:.12g} or more"
        case {"maxItems": most}:
            return f"{kind}, at most {most}"
    return kind
