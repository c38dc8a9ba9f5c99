"""The rows of an export in JSON or CSV. A damaged row is counted, and the rest are read."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tunehelm.catalog.batch import Report
from tunehelm.sources.histories.fields import DAMAGED
from tunehelm.sources.members import Member
from tunehelm.sources.tables.roles import header_key
from tunehelm.sources.text import SEPARATORS, UnreadableError

_DECODER = json.JSONDecoder(strict=False)
_JSON_ERRORS = (ValueError, RecursionError)
_BETWEEN_ROWS = re.compile(r"[\s,\0\ufeff]*")
_FIRST_KEY = re.compile(r'\{\s*("[^"]{0,200}")')
# Python finds the line of each JSON error by counting from the start of the file.
_MOST_DAMAGED_ROWS = 200
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_HEADER_WITHIN_LINES = 20


class Header(NamedTuple):
    cells: list[str]
    separator: str
    start: int  # where its line begins in the text
    end: int


def is_json(text: str) -> bool:
    return re.match(r'\s*(\[\s*)*(\{\s*["}]|\])', text) is not None


def ascii_of(head: bytes) -> str:
    """Keys and headers are ASCII, which this finds in UTF-16 too, and in a head cut mid-letter."""
    return head.replace(b"\0", b"").replace(b"\r", b"\n").decode("ascii", "ignore")


def holds_json(member: Member) -> bool:
    return is_json(ascii_of(member.head()))


def has_keys(head: str, *keys: str) -> bool:
    return all(f'"{key}"' in head for key in keys) and is_json(head)


def json_rows(text: str, report: Report) -> Iterator[Any]:
    """The items of an array, the lines of JSON Lines, or a lone object, one at a time."""
    at = _past_separators(text, 0)
    at += text.startswith("[", at)
    first, damaged, whole = _FIRST_KEY.search(text), 0, 0
    next_row = re.compile(rf"\{{\s*{re.escape(first[1]) if first else ''}")
    while (at := _past_separators(text, at)) < len(text):
        if text[at] == "]":  # another array may follow, where files were joined end to end
            at = _past_separators(text, at + 1)
            at += text.startswith("[", at)
            continue
        try:
            row, at = _DECODER.raw_decode(text, at)
        except _JSON_ERRORS as error:
            damaged += 1
            resumed = next_row.search(text, at + 1)
            if not resumed and not whole:
                raise UnreadableError(f"It is damaged ({error}). Export it again.") from error
            if damaged > _MOST_DAMAGED_ROWS:
                raise UnreadableError("Too many of its rows are damaged to go on.") from error
            report.leave_out(DAMAGED if resumed else "cut off at the end of a file")
            at = resumed.start() if resumed else len(text)
        else:
            whole += 1
            yield row


def find_header(text: str, fits: Callable[[list[str]], bool]) -> Header | None:
    """The first of the opening lines whose cells fit, with any usual separator."""
    for line, _ in zip(_LINE.finditer(text), range(_HEADER_WITHIN_LINES), strict=False):
        for separator in SEPARATORS:
            if separator in line[0] and len(line[0]) < csv.field_size_limit():
                cells = next(csv.reader(line[0].splitlines(), delimiter=separator))
                if fits(cells := [cell.strip() for cell in cells]):
                    return Header(cells, separator, *line.span())
    return None


def header_with(text: str, fits: Callable[[list[str]], bool]) -> Header:
    if header := find_header(text, fits):
        return header
    raise UnreadableError("Its header is damaged. Export it again.")


def csv_rows(
    text: str, header: Header, columns: Sequence[int | None], report: Report
) -> Iterator[list[str]]:
    """These cells of each row under the header. A column that is None, or cut off, is blank."""
    width, places = len(header.cells), [-1 if at is None else at for at in columns]
    for cells in _records(text, header, report):
        if "".join(cells[width:]).strip():
            report.leave_out("more cells than the header has")
        elif "".join(cells).strip():
            cells += [""] * (max(width - len(cells), 0) + 1)
            yield [cells[at].strip() for at in places]


def named_columns(header: Header, *names: str) -> list[int | None]:
    """The column of each name, in any case. A name may list alternatives, as "a|b"."""
    places = {header_key(cell): at for at, cell in enumerate(header.cells)}
    choices = (map(header_key, name.split("|")) for name in names)
    return [next((places[name] for name in each if name in places), None) for each in choices]


def has_columns(*names: str) -> Callable[[list[str]], bool]:
    wanted = set(map(header_key, names))
    return lambda cells: wanted <= set(map(header_key, cells))


def _past_separators(text: str, at: int) -> int:
    match = _BETWEEN_ROWS.match(text, at)
    return match.end() if match else at


def _records(text: str, header: Header, report: Report) -> Iterator[list[str]]:
    """A quotation mark that is never closed costs its own line, and not those after it."""
    start = header.end
    taken: list[re.Match[str]] = []

    def lines() -> Iterator[str]:
        for line in _LINE.finditer(text, start):
            taken.append(line)
            yield line[0]

    while True:
        try:
            for cells in csv.reader(
                lines(), delimiter=header.separator, strict=True, skipinitialspace=True
            ):
                taken.clear()
                yield cells
        except csv.Error:
            first = taken[0]
            start = first.end()
            taken.clear()
            # Strictness also refuses a space after a closing quotation mark.
            if first[0].count('"') % 2 == 0 and len(first[0]) < csv.field_size_limit():
                yield next(csv.reader([first[0]], delimiter=header.separator))
            else:
                report.leave_out("quotation marks do not pair up")
        else:
            return
