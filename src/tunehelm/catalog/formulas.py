"""Cells that a spreadsheet would run, or a terminal act on. An apostrophe before one guards it.

Text that has such an apostrophe of its own is guarded too, so reading a cell always gives the text
back. The patterns are valid in Python and in DuckDB.
"""

import json
import re

# The characters are from OWASP, "CSV Injection".
FORMULA_START = r"'*[-=+@\t\r\n]"
# A cell with control codes is written as a JSON string. Tabs and line feeds can stay as they are.
SPELT_OUT = r"""'".*\\.*"$"""
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"
_FORMULA, _TO_SPELL_OUT = re.compile(FORMULA_START), re.compile(f"^{SPELT_OUT}|{_CONTROLS}")


def guarded(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    if _TO_SPELL_OUT.search(cell):
        quoted = json.dumps(cell, ensure_ascii=False)
        return "'" + re.sub(_CONTROLS, lambda code: rf"\u{ord(code[0]):04x}", quoted)
    return f"'{cell}" if _FORMULA.match(cell) else cell
