"""Writing a library as plain tables."""

import csv
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from tunehelm.atomic import check_writable, move_into_place
from tunehelm.drafts import draft_folder
from tunehelm.errors import InputError
from tunehelm.paths import typed_path
from tunehelm.progress import Progress
from tunehelm.store import Store, bulk
from tunehelm.store.exporting import HEADERS, Export

# Without the byte order mark, Excel reads a file in the system's own code page.
_ENCODING = "utf-8-sig"


class Exported(BaseModel):
    folder: Path
    rows: dict[str, int]  # by file


def export(store: Store, named: Path, progress: Progress) -> Exported:
    """Every table is of one moment. An earlier export is replaced only when all are written."""
    folder = typed_path(named).absolute()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    for table in HEADERS:
        _check_replaceable(folder / f"{table}.csv", table)
    with draft_folder(folder) as draft:
        progress("Exporting the library", 0)
        with store.transaction() as connection, bulk.rare_collections():
            rows = _write(Export(connection), draft)
        for name in rows:
            move_into_place(draft / name, folder / name)
    return Exported(folder=folder, rows=rows)


def _write(source: Export, folder: Path) -> dict[str, int]:
    counts, writers = dict.fromkeys(HEADERS, 0), {}
    with ExitStack() as files:
        for table in HEADERS:
            # A title may be taken from a file's name, which need not be UTF-8.
            file = (folder / f"{table}.csv").open("w", -1, _ENCODING, "replace", newline="")
            writers[table] = csv.writer(files.enter_context(file))
            writers[table].writerow(source.header(table))
        for table, rows in source.parts():
            rest = iter(rows)
            while block := list(islice(rest, bulk.LOOKUP_ROWS)):
                writers[table].writerows(block)
                counts[table] += len(block)
    return {f"{table}.csv": count for table, count in counts.items()}


def _check_replaceable(path: Path, table: str) -> None:
    check_writable(path)
    if path.exists():
        ours = ",".join(HEADERS[table].split()).encode(_ENCODING)
        with path.open("rb") as file:
            if file.read(len(ours)) != ours:
                raise InputError(f"{path} exists, and is no earlier export. Name another folder.")
