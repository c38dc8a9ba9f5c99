"""A table of text cells, held in DuckDB and read a column at a time."""

import glob
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path
from typing import Any, Self

import duckdb
import numpy as np
from numpy.typing import NDArray

from tunehelm.catalog.arrays import Bools, Ints
from tunehelm.catalog.batch import Report
from tunehelm.drafts import draft_folder
from tunehelm.errors import InputError
from tunehelm.sources.names import LONGEST_NAME
from tunehelm.sources.text import UnreadableError

MAX_COLUMNS = 1000
LONGEST_CELL = 10_000  # characters; a list of tags is the longest that is of use
_MEMORY = "2GB"  # past which DuckDB works on disk
_SPACES = " \t\n\r\u00a0\u200b\ufeff"


@dataclass(frozen=True)
class Cells:
    """A column, as its distinct texts and a number for each row. A blank cell is ""."""

    texts: list[str]
    codes: Ints

    @classmethod
    def blank(cls, rows: int) -> Self:
        return cls([""], np.zeros(rows, np.int32))

    @property
    def filled(self) -> Bools:
        return self.spread([bool(text) for text in self.texts], bool)

    def spread(self, values: Sequence[Any] | NDArray[Any], dtype: Any) -> NDArray[Any]:
        """From a value for each distinct text, a value for each row."""
        return np.asarray(values, dtype)[self.codes]

    def at(self, rows: Ints) -> list[str]:
        return [self.texts[code] for code in self.codes[rows].tolist()]

    def take(self, rows: Ints | Bools) -> "Cells":
        """Some of the rows, with only the texts that they use."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        texts = [text for text, keep in zip(self.texts, used.tolist(), strict=True) if keep]
        return Cells(texts, (used.cumsum(dtype=np.int32) - 1)[codes])

    def tidied(self) -> "Cells":
        """With one spelling for texts that differ only in ways that cannot be seen."""
        return self.changed(lambda text: unicodedata.normalize("NFC", text).replace("\u00a0", " "))

    def changed(self, change: Callable[[str], str]) -> "Cells":
        places: dict[str, int] = {}
        texts = map(change, self.texts)
        codes = self.spread([places.setdefault(text, len(places)) for text in texts], np.int32)
        return Cells(list(places), codes)

    def last_by(self, groups: Ints, group_count: int) -> "Cells":
        """For each group of rows, the last cell that is not blank."""
        rows = np.flatnonzero(self.filled)
        last = np.full(group_count, -1)
        np.maximum.at(last, groups[rows], rows)
        return Cells([*self.texts, ""], np.append(self.codes, len(self.texts))[last])

    def varies_within(self, groups: Ints, group_count: int) -> bool:
        expected = self.last_by(groups, group_count).codes[groups]
        return bool((self.filled & (self.codes != expected)).any())


class Table:
    """The rows of the SQL table `cells`, whose columns are `c0`, `c1` and so on."""

    def __init__(self, database: duckdb.DuckDBPyConnection, scratch: str) -> None:
        self.database = database
        self.scratch = scratch
        self.format = ""
        self.headers: list[str] = []
        self.decimal_comma = False  # whether the file's dialect suggests one
        self.zone: tzinfo | None = None  # of times that name none; None for UTC
        self.is_part = False  # of a query's rows, so it cannot show what the whole holds
        self.report = Report()
        self._rows = 0

    def __len__(self) -> int:
        return self._rows

    def load(self, headers: Sequence[str], cells: Sequence[str], source: str) -> None:
        """Fill the table from an SQL expression for each header, leaving out empty rows."""
        if not 0 < len(headers) <= MAX_COLUMNS:
            raise InputError(f"It has {len(headers)} columns. A table has 1 to {MAX_COLUMNS}.")
        self.headers = [header.strip(_SPACES)[:LONGEST_NAME] for header in headers]
        names = [f"c{column}" for column in range(len(headers))]
        texts = (f"coalesce({cell}, '') AS {name}" for cell, name in zip(cells, names, strict=True))
        trimmed = (f"{_trimmed(name)} AS {name}" for name in names)
        self.database.execute(
            f"CREATE OR REPLACE TABLE cells AS FROM (SELECT {', '.join(trimmed)} "
            f"FROM (SELECT {', '.join(texts)} FROM {source})) "
            f"WHERE greatest({', '.join(names)}) <> ''"
        )
        self._rows = self.value("SELECT count(*) FROM cells")

    def rows(self, clauses: str) -> list[tuple[int, list[str]]]:
        """The id and the cells of each row that these SQL clauses select."""
        found = self.database.execute(f"SELECT rowid, * FROM cells {clauses}").fetchall()
        return [(rowid, cells) for rowid, *cells in found]

    def leave_out(self, reason: str, rowids: list[int]) -> None:
        if rowids:
            self.database.execute("DELETE FROM cells WHERE rowid IN (SELECT unnest(?))", [rowids])
            self._rows -= len(rowids)
            self.report.leave_out(reason, len(rowids))

    def column(self, column: int, longest: int = LONGEST_CELL) -> Cells:
        """A cell of more characters than `longest` is cut, with a note."""
        self.database.execute(
            f"CREATE OR REPLACE TABLE texts AS SELECT c{column} AS text, "
            "(row_number() OVER (ORDER BY min(rowid)) - 1)::INTEGER AS code FROM cells GROUP BY 1"
        )
        texts = self.array("SELECT text FROM texts ORDER BY code").tolist()
        joined = f"SELECT code FROM cells JOIN texts ON c{column} = text ORDER BY cells.rowid"
        cells = Cells(texts, self.array(joined))
        if max(map(len, texts), default=0) <= longest:
            return cells
        note = f"Cells of {self.headers[column][:40]!r} were cut to {longest:,} characters."
        self.report.notes += [note] * (note not in self.report.notes)
        return cells.changed(lambda text: text[:longest])

    def sample(self, column: int) -> list[str]:
        """The first few cells that are not blank."""
        return self.array(f"SELECT c{column} FROM cells WHERE c{column} <> '' LIMIT 100").tolist()

    def array(self, query: str) -> NDArray[Any]:
        (values,) = self.database.execute(query).fetchnumpy().values()
        return np.asarray(values)

    def value(self, query: str) -> Any:
        return self.database.execute(query).fetchall()[0][0]


@contextmanager
def empty_table() -> Iterator[Table]:
    with draft_folder() as folder:
        scratch = str(folder)
        # DuckDB would otherwise download extensions, and spill into the working directory.
        config: dict[str, Any] = {"autoinstall_known_extensions": False, "temp_directory": scratch}
        config["memory_limit"] = _MEMORY
        with duckdb.connect(config=config) as database:
            database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
            try:
                yield Table(database, scratch)
            except duckdb.Error as error:
                cause = str(error).splitlines()[0]
                raise UnreadableError(f"It cannot be read ({cause}). Export it again.") from error
            except RuntimeError as error:
                if str(error) == "Query interrupted":  # as DuckDB reports Ctrl-C
                    raise KeyboardInterrupt from None
                raise


def _trimmed(cell: str) -> str:
    # A pattern is twice as fast as trim() with these characters, and passing it by twice again.
    ends = (f"ascii({end}) BETWEEN 33 AND 126" for end in (cell, f"right({cell}, 1)"))
    trimmed = rf"regexp_replace({cell}, '^[{_SPACES}]+|[{_SPACES}\x00]+$', '', 'g')"
    return f"if({' AND '.join(ends)}, {cell}, {trimmed})"


def literal(text: str) -> str:
    """The text as an SQL string."""
    return "'" + text.replace("'", "''") + "'"


def file_literal(path: Path) -> str:
    """DuckDB takes a path as a pattern."""
    return literal(glob.escape(str(path.absolute())))
