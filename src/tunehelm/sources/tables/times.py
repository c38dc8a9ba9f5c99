"""The times of listens. These are read in SQL, because nearly every one is distinct."""

from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.errors import InputError
from tunehelm.sources.tables.table import Table, empty_table

_LATEST = 7_258_118_400  # the year 2200
# Spreadsheets count days from 1899-12-30. These are 1970 and 2100.
_FIRST_SERIAL, _LAST_SERIAL = 25_569, 73_051

_CLOCKS = ["", " %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p", " %H:%M:%S.%f"]
# Read apart from the rest: with %z, DuckDB carries one row's offset over to the next.
_OFFSET = r"(:\d\d(?:\.\d+)?) ?([-+])(\d\d):?(\d\d)$"
_BARE_CLOCK = r"(?i):\d\d(\.\d+)?(\W?[ap]m)?$|^\d{8}T?\d{6}$"
_GROUP = r"[,. \x{a0}\x{202f}]\d{3}"  # of a number's digits
# %Y would read "24" as a year of the first century, so the form with %y comes first.
_IN_WORDS = ["%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"]
_YEAR_FIRST = ["%Y %m %d"]
_DAY_FIRST = ["%d %m %y", "%d %m %Y"]
_MONTH_FIRST = ["%m %d %y", "%m %d %Y"]
# Each turns spellings into words with single spaces between them, as the forms above expect.
_TIDYING = [
    (_OFFSET, r"\1"),
    (r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?", ""),
    (r"(\d)(st|nd|rd|th)\b", r"\1"),
    (r"^\s*(\w+)[-/.] ?(\w+)[-/.] ?(\d+)T?", r"\1 \2 \3 "),
    (r"(?i)\s*(utc|gmt|z)$", ""),
    (r"(?i)(\d)([ap]m)$", r"\1 \2"),
    (r"(?i)\bsept\b", "Sep"),
    (r"(\sat\s|[,\s\x{a0}\x{202f}])+", " "),
]


def read_times(table: Table, column: int) -> Floats:
    """Unix seconds for each row, or NaN. A time that names no zone is in the table's."""
    cell = f"c{column}"
    seconds = _seconds(table, f"SELECT {_standard(cell)} AS seconds FROM cells ORDER BY rowid")
    in_serial_range = (seconds > _FIRST_SERIAL) & (seconds < _LAST_SERIAL)
    are_serials = (in_serial_range | np.isnan(seconds)).all() and (seconds % 1 > 0).any()
    if are_serials:
        table.report.notes.append("Its times were read as a spreadsheet's day numbers.")
        seconds = ((seconds - _FIRST_SERIAL) * 86_400).round()
    unread = np.isnan(seconds)
    if unread.any():
        seconds[unread] = _spelt_out(table, cell)
    seconds = np.where((seconds >= 0) & (seconds < _LATEST), seconds, np.nan)
    if table.zone:
        is_local = (
            f"regexp_matches({cell}, '{_BARE_CLOCK}') AND NOT regexp_matches({cell}, '{_OFFSET}')"
        )
        local = table.array(f"SELECT {is_local} FROM cells ORDER BY rowid") | are_serials
        local &= ~np.isnan(seconds)
        seconds[local] -= _offsets(seconds[local], table.zone)
    return seconds


def _offsets(wall_clock: Floats, zone: tzinfo) -> Floats:
    """The seconds by which the zone was ahead of UTC. Clocks change on a quarter of an hour."""
    quarters, quarter_of = np.unique(wall_clock // 900, return_inverse=True)
    moments = (datetime.fromtimestamp(900 * it, UTC) for it in quarters.tolist())
    starts = [moment.replace(tzinfo=zone).timestamp() for moment in moments]
    return (900 * quarters - np.array(starts))[quarter_of]


def read_time_texts(texts: Sequence[str]) -> Floats:
    """The same for cells that are in no table."""
    if not texts:
        return np.zeros(0)
    # DuckDB takes one long text far faster than a list.
    lines = "\n".join(text.replace("\n", " ") for text in texts)
    with empty_table() as table:
        query = "CREATE TABLE cells AS SELECT unnest(string_split(?, chr(10))) AS c0"
        table.database.execute(query, [lines])
        return read_times(table, 0)


def _standard(cell: str) -> str:
    """SQL for ISO 8601, Last.fm's form, 20240301, or Unix time in seconds to nanoseconds."""
    # DuckDB would take the "PM" of a twelve-hour clock for a time zone.
    number = f"TRY_CAST(replace({cell}, ',', '.') AS DOUBLE)"
    return rf"""CASE
        WHEN regexp_matches({cell}, '^\d{{4}}[-/]') AND {cell} NOT ILIKE '%m'
            THEN epoch(TRY_CAST({cell} AS TIMESTAMPTZ))
        WHEN regexp_full_match({cell}, '\d\d [A-Z][a-z][a-z] \d{{4}},? \d\d:\d\d')
            THEN epoch(try_strptime(replace({cell}, ',', ''), '%d %b %Y %H:%M'))
        WHEN regexp_full_match({cell}, '(19|20)\d\d[01]\d[0-3]\d(T?\d{{6}}Z?)?')
            THEN epoch(try_strptime(
                regexp_replace({cell}, '[TZ]', '', 'g'), ['%Y%m%d', '%Y%m%d%H%M%S']))
        WHEN regexp_full_match({cell}, '\d+([.,]\d+)?|\d[.,]\d{{7,}}[eE]\+?\d\d')
            THEN {number} / CASE WHEN {number} > 1e17 THEN 1e9 WHEN {number} > 1e14 THEN 1e6
                WHEN {number} > 1e11 THEN 1e3 ELSE 1 END
        WHEN regexp_full_match({cell}, '\d{{1,3}}({_GROUP}){{3}}')
            THEN regexp_replace({cell}, '\D', '', 'g')::DOUBLE
        WHEN regexp_full_match({cell}, '\d({_GROUP}){{4}}')
            THEN regexp_replace({cell}, '\D', '', 'g')::DOUBLE / 1e3
        END"""


def _spelt_out(table: Table, cell: str) -> Floats:
    """The times that are in no standard form, in the order of their rows."""
    tidy = cell
    for pattern, replacement in _TIDYING:
        tidy = f"regexp_replace({tidy}, '{pattern}', '{replacement}', 'g')"
    table.database.execute(
        f"CREATE OR REPLACE TABLE dates AS SELECT {cell} AS written, trim({tidy}) AS tidy "
        f"FROM cells WHERE {_standard(cell)} IS NULL ORDER BY rowid"
    )
    plain = _parsed(table, _IN_WORDS, "[A-Za-z]{3}")
    plain = np.fmax(plain, _parsed(table, _YEAR_FIRST, r"^\d{4} "))
    day_first = _parsed(table, _DAY_FIRST, r"^\d\d? \d")
    month_first = _parsed(table, _MONTH_FIRST, r"^\d\d? \d")
    sign, hours, minutes = (f"regexp_extract(written, '{_OFFSET}', {part})" for part in (2, 3, 4))
    offset = f"({sign} || '0' || {hours})::INT * 3600 + ({sign} || '0' || {minutes})::INT * 60"
    offsets = table.array(f"SELECT {offset} FROM dates ORDER BY rowid")
    return np.fmax(plain, _day_or_month_first(table, day_first, month_first)) - offsets


def _day_or_month_first(table: Table, day_first: Floats, month_first: Floats) -> Floats:
    """The one order that every date fits. Dates with full stops always have the day first."""
    only_day = ~np.isnan(day_first) & np.isnan(month_first)
    only_month = np.isnan(day_first) & ~np.isnan(month_first)
    if only_day.any() != only_month.any():
        return day_first if only_day.any() else month_first
    doubtful = np.flatnonzero((np.abs(day_first - month_first) > 0) | only_month)
    if not len(doubtful):
        return day_first
    written = table.value(f"SELECT written FROM dates WHERE rowid = {doubtful[0]}")
    if "." in written[:3] and not only_month.any():
        return day_first
    raise InputError(
        f"Its dates do not show whether the day or the month comes first, as in {written!r}. "
        "Write them as YYYY-MM-DD."
    )


def _parsed(table: Table, dates: list[str], shape: str) -> Floats:
    forms = [date + clock for date in dates for clock in _CLOCKS]
    parsed = (
        f"CASE WHEN regexp_matches(tidy, '{shape}') THEN epoch(try_strptime(tidy, {forms})) END"
    )
    return _seconds(table, f"SELECT {parsed} AS seconds FROM dates ORDER BY rowid")


def _seconds(table: Table, query: str) -> Floats:
    return table.array(f"SELECT coalesce(seconds, 'NaN') FROM ({query})")
