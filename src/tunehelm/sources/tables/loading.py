"""Loading a file or a data frame as a table of text, whatever its form."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import duckdb

from tunehelm.errors import InputError
from tunehelm.sources.tables.delimited import load_delimited, set_rows_aside
from tunehelm.sources.tables.roles import Roles
from tunehelm.sources.tables.table import MAX_COLUMNS, Table, file_literal, literal
from tunehelm.sources.text import UnknownFormatError, UnreadableError, read_text

# A few kilobytes of Parquet can stand for any number of rows.
MAX_PARQUET_ROWS = 100_000_000
_JSON_ARRAY = re.compile(r'\s*\[\s*\{\s*"')
# An object that opens the file, or one of its first lines.
_JSON_LINES = re.compile(r'\s*\{\s*"|(.*\n){1,3}\{ ?"')


def load_file(table: Table, path: Path, roles: Roles) -> None:
    with path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    if is_parquet:
        table.format = "Parquet"
        source = f"read_parquet({file_literal(path)})"
        if table.value(f"SELECT count(*) FROM {source}") > MAX_PARQUET_ROWS:
            raise UnreadableError(f"It has over {MAX_PARQUET_ROWS:,} rows. Split it.")
        _load_typed(table, source)
        return
    text = read_text(path)
    if not text or text.isspace():
        raise UnknownFormatError("It is empty. Export it again.")
    is_array = bool(_JSON_ARRAY.match(text))
    if is_array or _JSON_LINES.match(text):
        _load_json(table, text, is_array=is_array)
    else:
        rows = set_rows_aside(text, roles, table.scratch)
        del text
        load_delimited(table, rows)


def load_frame(table: Table, frame: Any) -> None:
    table.format = "data frame"
    # pandas may hold ids in the index, which DuckDB does not see.
    if hasattr(frame, "reset_index") and hasattr(frame, "columns"):
        levels = [name for name in frame.index.names if name and name not in frame.columns]
        frame = frame.reset_index(levels) if levels else frame
    try:
        table.database.register("frame", frame)
    except duckdb.InvalidInputException as error:
        raise InputError(
            f"A {type(frame).__name__} is not a table with columns. "
            "Pass a pandas, Polars or Arrow table, or a path."
        ) from error
    _load_typed(table, "frame")


def load_rows(table: Table, headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Rows as a database's driver gives them."""
    table.format = "query"
    path, encode = Path(table.scratch, "rows.json"), json.JSONEncoder(default=_as_cell).encode
    with path.open("w", encoding="ascii") as file:
        file.writelines(f"{encode(tuple(row))}\n" for row in rows)
    lines = f"read_json_objects({file_literal(path)}, format = 'newline_delimited')"
    cells = [_json_as_text(f"parts[{number}]") for number in range(1, len(headers) + 1)]
    table.load(headers, cells, f"(SELECT json_extract(json, '$[*]') AS parts FROM {lines})")


def _as_cell(value: object) -> str:
    """A time, a decimal or a UUID as it prints. A blob, such as a cover, is no value."""
    return "" if isinstance(value, bytes | memoryview) else str(value)


def _load_typed(table: Table, source: str) -> None:
    described = table.database.execute(f"DESCRIBE FROM {source}").fetchall()
    cells = [_as_text(f"#{number}", row[1]) for number, row in enumerate(described, 1)]
    table.load([row[0] for row in described], cells, source)


def _as_text(cell: str, kind: str) -> str:
    if kind.endswith("]"):
        return f"array_to_string({cell}, ';')"
    if kind in ("FLOAT", "DOUBLE"):
        # One missing value turns a pandas column of ids into floats, and 17 into 17.0.
        return rf"if(isnan({cell}), '', regexp_replace({cell}::VARCHAR, '\.0$', ''))"
    return f"{cell}::VARCHAR"


def _load_json(table: Table, text: str, *, is_array: bool) -> None:
    table.format = "JSON" if is_array else "JSON Lines"
    path = Path(table.scratch, "rows.json")
    path.write_text(text, encoding="utf-8", newline="\n")
    layout = "'array'" if is_array else "'newline_delimited', ignore_errors = true"
    table.database.execute(
        "CREATE TABLE objects AS SELECT json FROM "
        f"read_json_objects({file_literal(path)}, format = {layout})"
    )
    table.report.leave_out(
        "not a JSON object",
        table.value("SELECT count(*) FROM objects WHERE json_type(json) IS DISTINCT FROM 'OBJECT'"),
    )
    keys = table.array(
        "SELECT DISTINCT unnest(json_keys(json)) AS key FROM objects "
        f"ORDER BY key LIMIT {MAX_COLUMNS + 1}"
    ).tolist()
    if not keys:
        raise UnknownFormatError("It is not JSON Lines. Write one object on each line.")
    pointers = [literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys]
    cells = [_json_as_text(f"parts[{number}]") for number in range(1, len(keys) + 1)]
    parts = f"json_extract(json, [{', '.join(pointers)}])"
    table.load(keys, cells, f"(SELECT {parts} AS parts FROM objects)")


def _json_as_text(value: str) -> str:
    return (
        f"CASE json_type({value}) "
        f"WHEN 'ARRAY' THEN array_to_string(({value} ->> '$[*]'), ';') "
        rf"WHEN 'DOUBLE' THEN regexp_replace(({value} ->> '$'), '\.0$', '') "
        f"ELSE ({value} ->> '$') END"
    )
