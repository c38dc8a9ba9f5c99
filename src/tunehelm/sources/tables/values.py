"""Numbers, years, lengths of time and yes-or-no, as people write them.

Each function takes a column's distinct texts, since one cell alone may be ambiguous, and gives
NaN for a text that it cannot read.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.errors import InputError

_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n", "-", "?"}
_YES = {"true", "t", "yes", "y", "1", "1.0", "x", "wahr", "vrai", "verdadero", "ja", "oui"}
_NO = {"false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso", "nein", "non"}

_POINT = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3}|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?")
_COMMA = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?")
_GROUPING = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_YEAR = re.compile(r"(?<!\d)(1\d{3}|2[01]\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_CLOCK = re.compile(r"(?:0 days )?(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)")
_SPELT_OUT = re.compile(
    r"(?:pt)?(?:([\d.]+) ?h[a-z]*)? ?(?:([\d.]+) ?m(?:ins?|inutes?)?)? ?(?:([\d.]+) ?s[a-z]*)?",
    re.I,
)
_UNIT = re.compile(r" ?(bpm|ms|plays?)$", re.IGNORECASE)
_UNITS = {"ms": 1, "milliseconds": 1, "min": 60_000, "minutes": 60_000}
_UNITS |= dict.fromkeys(("s", "sec", "secs", "seconds"), 1000)
# A usual track is far under 10,000 seconds and far over 10,000 milliseconds.
_LONGEST_IN_SECONDS = 10_000


class AmbiguousNumberError(InputError):
    """Such as 1,234, with nothing in its column to say what the comma means."""


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def without_units(texts: Iterable[str]) -> list[str]:
    return [_UNIT.sub("", text) for text in texts]


def numbers(texts: Sequence[str], *, whole: bool = False, decimal_comma: bool = False) -> Floats:
    """`whole` and `decimal_comma` settle what 1,234 and 1.234 mean where the column does not."""
    texts = [_bare(text) for text in texts]
    comma = _has_decimal_comma(texts, whole, decimal_comma)
    form, grouping = (_COMMA, ".") if comma else (_POINT, ",")
    plain = (text.replace(grouping, "") if form.fullmatch(text) else "" for text in texts)
    return np.array([_finite(text.replace(",", ".")) for text in plain], np.float64)


def flags(texts: Sequence[str]) -> Floats:
    meaning = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)
    return np.array([meaning.get(text.lower(), math.nan) for text in texts], np.float64)


def years(texts: Sequence[str]) -> Floats:
    """From years, dates whose year has four digits, or a spreadsheet's day numbers."""
    return np.array([_year(_bare(text)) for text in texts], np.float64)


def milliseconds(texts: Sequence[str], column: str, *, decimal_comma: bool) -> Floats:
    """From "3:35", "3m 35s", or a number in the unit that the column's name or values show."""
    unit = next((_UNITS[word] for word in column.split("_") if word in _UNITS), None)
    unit = unit or (1 if column.startswith("ms") or column.endswith("ms") else None)
    values = numbers(texts, whole=unit == 1, decimal_comma=decimal_comma)
    read = ~np.isnan(values)
    if unit is None:
        unit = 1 if read.any() and np.median(values[read]) > _LONGEST_IN_SECONDS else 1000
    values *= unit
    for at in np.flatnonzero(~read).tolist():
        values[at] = _written_seconds(texts[at]) * 1000
    return np.where(values >= 0, values.round(), np.nan)


def _bare(text: str) -> str:
    """The number without spaces between its thousands."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return text if text.isdigit() else _GROUPING.sub("", text)


def _year(text: str) -> float:
    if re.fullmatch(r"[1-6]\d{4}", text):
        return (_SPREADSHEET_EPOCH + timedelta(int(text))).year
    year = _YEAR.search(re.sub(r"^(\d)[,.](\d{3})$", r"\1\2", text))
    return int(year[1]) if year else math.nan


def _has_decimal_comma(texts: Sequence[str], whole: bool, likely: bool) -> bool:
    marked = [text for text in texts if "," in text or "." in text]
    if not whole and not any("," in text for text in marked):
        return False
    readings = [(bool(_POINT.fullmatch(text)), bool(_COMMA.fullmatch(text))) for text in marked]
    only_point, only_comma = readings.count((True, False)), readings.count((False, True))
    if only_point or only_comma or (True, True) not in readings:
        return only_comma > only_point
    example = marked[readings.index((True, True))]
    if whole:
        return "." in example
    if likely:
        return True
    raise AmbiguousNumberError(
        f"{example!r} may have a decimal comma or a thousands separator. "
        "Write numbers with a decimal point and no separator."
    )


def _written_seconds(text: str) -> float:
    written = _CLOCK.fullmatch(text) or _SPELT_OUT.fullmatch(text)
    if not written or not any(written.groups()):
        return math.nan
    hours, minutes, seconds = (_finite(part.replace(",", ".")) for part in written.groups("0"))
    return hours * 3600 + minutes * 60 + seconds


def _finite(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        return math.nan
    # Past this, whole numbers lose digits and overflow the store's columns.
    return value if abs(value) < 2**53 else math.nan
