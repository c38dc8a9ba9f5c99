"""Loading CSV and TSV."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tunehelm.catalog.formulas import FORMULA_START, SPELT_OUT
from tunehelm.sources.tables.roles import Roles
from tunehelm.sources.tables.table import Table, file_literal, literal
from tunehelm.sources.text import SEPARATORS, UnreadableError

_HEADER_WITHIN_LINES = 50
_HEADER_WITHIN_CHARACTERS = 100_000  # under the csv module's limit on a field
_MAX_REREADS = 10
_BLOCK = 2**24  # characters written at a time
# DuckDB reports no error for a quotation that runs to the end of the file. This row, which is
# otherwise read as empty, turns that into one.
_LAST_ROW = '"\u200b"\n'
_GUARDED_FORMULA = f"'({FORMULA_START})"
_MAY_BE_GUARDED = re.compile("'[-=+@\t\n\"]")
_BAD_QUOTES = "quotation marks do not pair up"


class Rows(NamedTuple):
    """What lies under a file's header, in a scratch file of UTF-8."""

    path: Path
    headers: Sequence[str]
    separator: str
    quote: str = '"'
    guarded: bool = False  # most files are spared a pass over each cell


def set_rows_aside(text: str, roles: Roles, folder: str) -> Rows:
    """So that the text, which may be a gigabyte, can be let go before the rows are loaded."""
    line, separator, headers = _find_header(text, roles)
    above = text[:_HEADER_WITHIN_CHARACTERS].split("\n")[: line + 1]
    start = sum(map(len, above)) + len(above)
    if text.find(header := f"\n{above[-1]}\n", start - 1) >= 0:  # files joined end to end
        text, start = text[start - 1 :].replace(header, "\n"), 1
    path = Path(folder, "rows.csv")
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(text[at : at + _BLOCK] for at in range(start, len(text), _BLOCK))
        file.write(f"\n{_LAST_ROW}")
    return Rows(path, headers, separator, guarded=bool(_MAY_BE_GUARDED.search(text)))


def load_delimited(table: Table, rows: Rows) -> None:
    table.format = "TSV" if rows.separator == "\t" else "CSV"
    table.decimal_comma = rows.separator == ";"
    for _ in range(_MAX_REREADS):
        rejects = _load(table, rows)
        misquoted = [row for kind, row in rejects if kind == "UNQUOTED VALUE"]
        runaways = {row.split("\n")[0] + "\n" for row in misquoted if "\n" in row}
        if misquoted and rows.separator == "\t":
            rows = rows._replace(quote="")  # many programs write TSV with no quoting at all
            _remove_lines(rows.path, {_LAST_ROW})
        elif runaways:
            # A quotation mark that is never closed has swallowed the rows after its own.
            table.report.leave_out(_BAD_QUOTES, _remove_lines(rows.path, runaways))
        else:
            _count(table, rejects)
            return
    raise UnreadableError(f"Its {_BAD_QUOTES}, as in {misquoted[0][:80]!r}. Export it again.")


def _remove_lines(path: Path, unwanted: set[str]) -> int:
    """Returns how many there were."""
    old, removed = path.replace(path.with_suffix(".old")), 0
    with (
        old.open(encoding="utf-8") as lines,
        path.open("w", encoding="utf-8", newline="\n") as file,
    ):
        for line in lines:
            if line in unwanted:
                removed += 1
            else:
                file.write(line)
    return removed


def load_unquoted(table: Table, path: Path, headers: Sequence[str], separator: str) -> None:
    """Load a UTF-8 file of any size that has neither a header nor quoting."""
    _count(table, _load(table, Rows(path, headers, separator, quote="")))


def _find_header(text: str, roles: Roles) -> tuple[int, str, list[str]]:
    """The line and separator that give the most known headers, or else the most cells."""
    lines = text[:_HEADER_WITHIN_CHARACTERS].split("\n")[:_HEADER_WITHIN_LINES]
    readings = [
        (
            number,
            separator,
            next(csv.reader([line], delimiter=separator, skipinitialspace=True), []),
        )
        for number, line in enumerate(lines)
        for separator in SEPARATORS
    ]

    def merit(reading: tuple[int, str, list[str]]) -> tuple[int, int, int]:
        cells = [cell for cell in reading[2] if cell.strip()]
        return roles.count_known(cells), min(len(cells), 2), -reading[0]

    return max(readings, key=merit)


def _load(table: Table, rows: Rows) -> list[tuple[str, str]]:
    """Load the rows, and return the kind and text of each that was rejected."""
    path, headers, separator, quote, guarded = rows
    names = [f"f{column}" for column in range(len(headers))]
    types = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    table.database.execute("DROP TABLE IF EXISTS reject_errors; DROP TABLE IF EXISTS reject_scans")
    # DuckDB pads short rows only when it reads on one thread.
    source = (
        f"read_csv({file_literal(path)}, columns = {{{types}}}, "
        f"delim = '{separator}', quote = '{quote}', escape = '{quote}', header = false, "
        "auto_detect = false, null_padding = true, parallel = false, store_rejects = true, "
        "hive_partitioning = false)"
    )
    table.load(headers, list(map(_unguarded, names)) if guarded else names, source)
    return table.database.execute(
        "SELECT min(error_type::VARCHAR), trim(any_value(csv_line), chr(10)) "
        "FROM reject_errors GROUP BY line"
    ).fetchall()


def _unguarded(cell: str) -> str:
    """SQL that undoes `catalog.formulas.guarded`."""
    is_spelt_out = f"regexp_matches({cell}, {literal(f'^{SPELT_OUT}')}) AND json_valid({cell}[2:])"
    bare = rf"regexp_replace({cell}, {literal(f'^{_GUARDED_FORMULA}')}, '\1')"
    return f"CASE WHEN {is_spelt_out} THEN ({cell}[2:] ->> '$') ELSE {bare} END"


def _count(table: Table, rejects: list[tuple[str, str]]) -> None:
    reasons = {
        "UNQUOTED VALUE": _BAD_QUOTES,
        "TOO MANY COLUMNS": "more cells than the header has",
        "LINE SIZE OVER MAXIMUM": "row of over 2 MB",
    }
    for kind, _ in rejects:
        table.report.leave_out(reasons.get(kind, kind.lower()))
    if rejects:
        table.report.notes.append(f"One row that could not be read: {rejects[0][1][:80]!r}.")
