"""Text that a spreadsheet would run as a formula, unless an apostrophe stands before it."""

import re

# The characters are from OWASP, "CSV Injection". Text that has such an apostrophe of its own
# matches too, so that removing one always gives the text back. Valid in Python and in DuckDB.
FORMULA_START = r"'*[-=+@\t\r\n]"
_FORMULA = re.compile(FORMULA_START)


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
