"""Results on stdout, messages and progress on stderr. Users' text is only ever shown as text."""

import json
import logging
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TextIO

# Rich's console is imported only for a terminal, since scripts start many commands.
if TYPE_CHECKING:
    from rich.progress import Progress

# Control codes, line breaks, the marks that reverse the text after them, and undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Column(NamedTuple):
    header: str
    numeric: bool = False
    style: str = ""


def printable(text: str) -> str:
    """`text`, with whatever a terminal would act on spelt out, such as \\x1b."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def show(text: str = "") -> None:
    print(printable(text), flush=True)


def show_json(value: Any, file: TextIO | None = None) -> None:
    print(json.dumps(value), file=file, flush=True)


def tell(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


def log_as_text() -> None:
    """Have warnings told as other messages are, since they may name a track or a file."""
    logging.basicConfig(format="%(message)s", handlers=[_Telling()])


class _Telling(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(self.format(record))


def show_table(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> None:
    """Wrapped to fit a terminal; otherwise a line for each row, with nothing cut."""
    filled = [at for at in range(len(columns)) if any(row[at] for row in rows)]
    columns = [columns[at] for at in filled]
    rows = [[printable(row[at]) for at in filled] for row in rows]
    if rows:
        (_show_fitted if sys.stdout.isatty() else _show_aligned)(columns, rows)


def _show_fitted(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, show_header=any(column.header for column in columns))
    for column in columns:
        table.add_column(
            column.header,
            style=column.style,
            justify="right" if column.numeric else "left",
            no_wrap=column.numeric,
            overflow="fold",
        )
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)


def _show_aligned(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len

    headers = [column.header for column in columns]
    lines = [headers, *rows] if any(headers) else rows
    widths = [max(map(cell_len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for cell, column, width in zip(line, columns, widths, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if column.numeric else cell + padding)
        print("  ".join(cells).rstrip())
    sys.stdout.flush()


class Bars:
    """A `Progress` that draws a bar on a terminal, and elsewhere names each stage once."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: Progress | None = None

    def __call__(self, stage: str, done: float) -> None:
        is_new, self._stage = stage != self._stage, stage
        if sys.stderr.isatty():
            bar = self._bar = self._bar or _start_bar()
            [task] = bar.task_ids
            if is_new:
                bar.reset(task, description=printable(stage))
            bar.update(task, completed=done)
        elif is_new:
            tell(f"{printable(stage)}...")

    def clear(self) -> None:
        """Take the bar away, so that a result can be printed."""
        if self._bar:
            self._bar.stop()
        self._stage, self._bar = "", None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()


def _start_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=1)
    bar.start()
    return bar
