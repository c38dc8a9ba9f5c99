"""The rows that a spreadsheet or a report adds to its data: totals, and notes at the foot."""

import re

from tunehelm.sources.tables.table import Table, literal

# Valid in Python and in DuckDB.
_WORD = "((grand|sub) ?)?(totals?|sum|summe|gesamt|totale|totaal|average)"
_LABEL = rf"(?i){_WORD}:?( ?\(?\d+ \w+\)?)?"
_SUM = re.compile(r"[-+\d][\d.,: 'e+-]*(tracks|songs|rows|plays)?|=.*", re.IGNORECASE)
# Words, or a ruled line. An id seldom holds a space.
_NOTE = re.compile(r"\W+|.*\s.*", re.DOTALL)
_FOOT_ROWS = 10


def drop_footers(table: Table, id_column: int | None) -> None:
    totals = _totals_under_ids(table, id_column) if id_column is not None else []
    foot = table.rows(f"ORDER BY rowid DESC LIMIT {_FOOT_ROWS}")
    notes = []
    for rowid, cells in foot:
        if rowid in totals:
            continue
        if _is_last_total(table, cells):
            totals.append(rowid)
        elif _is_note(cells) and not all(_is_note(other) for _, other in foot):
            notes.append(rowid)
        else:
            break
    table.leave_out("row of totals", totals)
    table.leave_out("note under the table", notes)


def _totals_under_ids(table: Table, column: int) -> list[int]:
    """Subtotals may stand anywhere. Each would otherwise make a track with the id "Total"."""
    labelled = table.rows(f"WHERE regexp_full_match(c{column}, {literal(_LABEL)})")
    return [
        rowid
        for rowid, cells in labelled
        if all(_SUM.fullmatch(cell) for at, cell in enumerate(cells) if cell and at != column)
    ]


def _is_last_total(table: Table, cells: list[str]) -> bool:
    label, *sums = filter(None, cells)
    # A track called Total, by 311, fills its row. Sums leave gaps.
    is_full = all(cells) and len(cells) > 2
    if is_full or not (re.fullmatch(_LABEL, label) and all(map(_SUM.fullmatch, sums))):
        return False
    # A playlist called Total has other rows.
    return len(table.rows(f"WHERE c{cells.index(label)} = {literal(label)} LIMIT 2")) == 1


def _is_note(cells: list[str]) -> bool:
    return len(cells) > 1 and not any(cells[1:]) and bool(_NOTE.fullmatch(cells[0]))
