"""Loading CSV and TSV."""

import csv
import glob
import re
from collections.abc import Sequence
from pathlib import Path

from tunehelm.catalog.formulas import FORMULA_START
from tunehelm.sources.tables.roles import Roles
from tunehelm.sources.tables.table import Table, literal
from tunehelm.sources.text import UnreadableError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_HEADER_WITHIN_CHARACTERS = 100_000  # under the csv module's limit on a field
_MAX_REREADS = 10
# DuckDB reports no error for a quotation that runs to the end of the file. This row, which is
# otherwise read as empty, turns that into one.
_LAST_ROW = '"\u200b"\n'
_GUARDED_FORMULA = f"'({FORMULA_START})"
_TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|sum|summe|gesamt|totale|totaal", re.IGNORECASE)
_SUM = re.compile(r"[-+\d][\d.,: 'e+-]*|=.*", re.IGNORECASE)
_BAD_QUOTES = "quotation marks do not pair up"


def load_delimited(table: Table, text: str, roles: Roles) -> None:
    line, separator, headers = _find_header(text, roles)
    table.format = "TSV" if separator == "\t" else "CSV"
    table.decimal_comma = separator == ";"
    *above, body = (text + "\n").split("\n", line + 1)
    if f"\n{above[-1]}\n" in body:  # files that were joined end to end
        body = body.replace(f"\n{above[-1]}\n", "\n")
    path, quote = Path(table.scratch, "rows.csv"), '"'
    guarded = bool(re.search(_GUARDED_FORMULA, body))  # most files are spared a pass over each cell
    for _ in range(_MAX_REREADS):
        path.write_text(body + (_LAST_ROW if quote else ""), encoding="utf-8", newline="\n")
        rejects = _load(table, path, headers, separator, quote, guarded=guarded)
        misquoted = [row for kind, row in rejects if kind == "UNQUOTED VALUE"]
        runaways = [row.split("\n")[0] for row in misquoted if "\n" in row]
        if misquoted and separator == "\t":
            quote = ""  # many programs write TSV with no quoting at all
        elif runaways:
            # A quotation mark that is never closed has swallowed the rows after its own.
            table.report.leave_out(_BAD_QUOTES, len(runaways))
            for row in runaways:
                body = f"\n{body}".replace(f"\n{row}\n", "\n", 1)
        else:
            _count(table, rejects)
            _drop_total(table)
            return
    raise UnreadableError(f"Its {_BAD_QUOTES}, as in {misquoted[0][:80]!r}. Export it again.")


def load_unquoted(table: Table, path: Path, headers: Sequence[str], separator: str) -> None:
    """Load a UTF-8 file of any size that has neither a header nor quoting."""
    _count(table, _load(table, path, headers, separator, quote=""))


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
        for separator in _SEPARATORS
    ]

    def merit(reading: tuple[int, str, list[str]]) -> tuple[int, int, int]:
        cells = [cell for cell in reading[2] if cell.strip()]
        return roles.count_known(cells), min(len(cells), 2), -reading[0]

    return max(readings, key=merit)


def _load(
    table: Table,
    path: Path,
    headers: Sequence[str],
    separator: str,
    quote: str,
    *,
    guarded: bool = False,
) -> list[tuple[str, str]]:
    """Load the rows, and return the kind and text of each that was rejected."""
    names = [f"f{column}" for column in range(len(headers))]
    types = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    table.database.execute("DROP TABLE IF EXISTS reject_errors; DROP TABLE IF EXISTS reject_scans")
    # DuckDB takes a path as a pattern, and pads short rows only when it reads on one thread.
    source = (
        f"read_csv({literal(glob.escape(str(path.absolute())))}, columns = {{{types}}}, "
        f"delim = '{separator}', quote = '{quote}', escape = '{quote}', header = false, "
        "auto_detect = false, null_padding = true, parallel = false, store_rejects = true, "
        "hive_partitioning = false)"
    )
    guard = literal(f"^{_GUARDED_FORMULA}")
    cells = [rf"regexp_replace({name}, {guard}, '\1')" if guarded else name for name in names]
    table.load(headers, cells, source)
    return table.database.execute(
        "SELECT min(error_type::VARCHAR), trim(any_value(csv_line), chr(10)) "
        "FROM reject_errors GROUP BY line"
    ).fetchall()


def _drop_total(table: Table) -> None:
    """A spreadsheet's last row may be the word "Total" and then sums."""
    last = table.database.execute("SELECT rowid, * FROM cells ORDER BY rowid DESC LIMIT 1")
    rowid, *cells = last.fetchone() or ("",)
    label, *sums = list(filter(None, cells)) or [""]
    # A track called Total, by 311, fills its row. Sums leave gaps.
    is_full = all(cells) and len(cells) > 2
    if _TOTAL.fullmatch(label) and all(map(_SUM.fullmatch, sums)) and not is_full:
        table.remove(int(rowid))
        table.report.leave_out("row of totals")


def _count(table: Table, rejects: list[tuple[str, str]]) -> None:
    reasons = {"UNQUOTED VALUE": _BAD_QUOTES, "TOO MANY COLUMNS": "more cells than the header has"}
    for kind, _ in rejects:
        table.report.leave_out(reasons.get(kind, kind.lower()))
    if rejects:
        table.report.notes.append(f"One row that could not be read: {rejects[0][1][:80]!r}.")
