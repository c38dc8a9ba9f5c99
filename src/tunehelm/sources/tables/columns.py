"""The columns of a track that `--where` can test."""

import math
import re
from collections.abc import Sequence

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.errors import InputError
from tunehelm.sources.tables import values
from tunehelm.sources.tables.roles import column_name
from tunehelm.sources.tables.table import Table

NUMERIC_ROLES = ("year", "duration_ms", "popularity", *ACOUSTIC_COLUMNS)

Value = float | str | None

_ID_NAME = re.compile(r"(^|_)(id|isrc|upc|ean|barcode)$")
_ID_TEXT = re.compile(r"0\d+|\d{16,}")
_FRACTION = re.compile(r"-?\d+([.,])(\d\d?|\d{4,})")
_HAVE_UNITS = ("tempo", "duration_ms", "ms_played", "plays")
_FLAGS = ("available", "skipped", "shuffled", "heard_only", "in_order")
_BOOLEANS = ({"true", "false"}, {"yes", "no"}, {"wahr", "falsch"}, {"vrai", "faux"})


def read_role(table: Table, role: str, header: str, texts: Sequence[str]) -> Floats:
    """A number for each of a role's distinct texts. Unreadable ones are NaN, and are noted."""
    bare = values.without_units(texts) if role in _HAVE_UNITS else texts
    try:
        numbers = _parse(table, role, column_name(header), bare)
    except values.AmbiguousNumberError as error:
        raise InputError(f"In the column {header!r}, {error}") from error
    unread = [texts[at] for at in np.flatnonzero(np.isnan(numbers)).tolist()]
    if unread := [text for text in unread if not values.is_missing(text)]:
        table.report.notes.append(
            f"Could not read {len(unread):,} of the values of {header!r} as {role}, "
            f"such as {unread[0][:40]!r}."
        )
    return numbers


def read_extra(table: Table, header: str, texts: Sequence[str]) -> list[Value]:
    """A column of the user's own: numbers if that is all it holds, or else text."""
    said = [text for text in texts if not values.is_missing(text)]
    spellings = {text.lower() for text in said}
    if said and any(spellings <= pair for pair in _BOOLEANS):
        return [{1: "true", 0: "false"}.get(flag) for flag in values.flags(texts).tolist()]
    if said and not _ID_NAME.search(column_name(header)) and not any(map(_ID_TEXT.fullmatch, said)):
        try:
            numbers = _fractions(table, texts)
            if np.isfinite(numbers).sum() == len(said):
                return as_values(numbers)
        except values.AmbiguousNumberError as error:
            table.report.notes.append(f"{header!r} was kept as text: {error}")
    return [text or None for text in texts]


def as_values(numbers: Floats) -> list[Value]:
    """Whole numbers become ints, which still print as written if their column turns to text."""
    return [
        None if math.isnan(number) else int(number) if number.is_integer() else number
        for number in numbers.tolist()
    ]


def _parse(table: Table, role: str, name: str, texts: Sequence[str]) -> Floats:
    if role == "year":
        return values.years(texts)
    if role in _FLAGS:
        return values.flags(texts)
    if role in ("duration_ms", "ms_played"):
        return values.milliseconds(texts, name, decimal_comma=table.decimal_comma)
    if role in ("plays", "skips", "position", "start_ms", "end_ms"):
        return values.numbers(texts, whole=True)
    if role in ACOUSTIC_COLUMNS or role == "rating":  # none runs into the thousands
        return values.numbers(texts, decimal_comma=True)
    return _fractions(table, texts)


def _fractions(table: Table, texts: Sequence[str]) -> Floats:
    """Where a column does not show what 1,234 means, the table's other numbers may."""
    try:
        return values.numbers(texts, decimal_comma=table.decimal_comma)
    except values.AmbiguousNumberError:
        cells = (cell for _, row in table.rows("LIMIT 1000") for cell in row)
        marks = {number[1] for number in map(_FRACTION.fullmatch, cells) if number}
        if len(marks) != 1:
            raise
        return values.numbers(texts, whole=marks == {"."}, decimal_comma=True)
