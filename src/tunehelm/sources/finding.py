"""Finding the files to import, and the reader for each."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tunehelm.catalog.batch import Batch, Report
from tunehelm.errors import InputError
from tunehelm.progress import Progress, silent
from tunehelm.sources.research import hetrec, lastfm_1k, million_playlist, taste_profile, yes
from tunehelm.sources.tables.layout import find_layout
from tunehelm.sources.tables.loading import load_file, load_frame
from tunehelm.sources.tables.reading import read_batch
from tunehelm.sources.tables.roles import Roles
from tunehelm.sources.tables.table import empty_table
from tunehelm.sources.text import UnknownFormatError

_KNOWN_FORMATS = (
    "tunehelm reads tables (CSV, TSV, JSON Lines, Parquet) and the Yes.com, Million Playlist, "
    "Taste Profile, Last.fm-1K and HetRec data sets."
)
# In a folder, .txt and .dat are read only as data sets: a README may well quote a header.
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".pq"}
_DATA_SET_SUFFIXES = {".txt", ".dat"}
_HEAD_BYTES = 4096
# How a file of each data set begins, and its reader.
_READERS = [
    (million_playlist.START, million_playlist.read),
    (taste_profile.TRIPLETS_START, taste_profile.read_triplets),
    (taste_profile.NAMES_START, taste_profile.read_names),
    (lastfm_1k.START, lastfm_1k.read),
    (hetrec.START, hetrec.read),
]


@dataclass(frozen=True)
class Frame:
    name: str
    table: object


def read_inputs(
    inputs: Sequence[Path | Frame], columns: Mapping[str, str], progress: Progress = silent
) -> Iterator[Batch]:
    """One batch at a time, so that memory holds one file and not all of them."""
    roles = Roles(columns)
    for item in inputs:
        if isinstance(item, Frame):
            yield _read_frame(item, roles)
            continue
        with _naming(item):
            path = Path(os.path.expanduser(item))  # noqa: PTH111 (pathlib fails on ~old.csv)
            is_folder = path.is_dir()
        if is_folder:
            yield from _read_folder(path, roles, progress)
        else:
            progress(f"Importing {path.name}", 0)
            yield _read_file(path, roles)
            progress(f"Importing {path.name}", 1)
    roles.check_all_seen()


def _read_folder(folder: Path, roles: Roles, progress: Progress) -> Iterator[Batch]:
    with _naming(folder):
        files = list(_files_in(folder))
        tried = list(filter(_worth_trying, files))
    notes, stage = [], f"Importing {folder.absolute().name}"
    for done, path in enumerate(tried):
        progress(stage, done / len(tried))
        try:
            yield _read_file(path, roles)
        except UnknownFormatError as error:
            notes.append(f"Passed over {error}")
    if len(notes) == len(tried):
        raise InputError(
            " ".join([f"{folder} holds nothing to import.", *notes[:1], _KNOWN_FORMATS])
        )
    if others := sorted(set(files) - set(tried)):
        more = f" and {len(others) - 1:,} more" if others[1:] else ""
        notes.append(f"Passed over {others[0].name!r}{more}: not a type of table.")
    if notes:
        yield Batch(folder, "folder", source="", report=Report(notes=notes))
    progress(stage, 1)


def _files_in(folder: Path) -> Iterator[Path]:
    """Its files at any depth, less hidden ones and those that are read along with another."""
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        companions = yes.COMPANIONS if yes.SONGS in names else ()
        companions += (hetrec.ARTISTS,) if hetrec.PLAYS in names else ()
        for name in sorted(names):
            if not name.startswith(".") and name not in companions:
                yield Path(parent, name)


def _worth_trying(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in _DATA_SET_SUFFIXES:
        return path.is_file() and _data_set_reader(path) is not None
    return suffix in _TABLE_SUFFIXES


def _data_set_reader(path: Path) -> Callable[[Path], Batch] | None:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).removeprefix(BOM_UTF8)
    if path.name in (yes.SONGS, *yes.COMPANIONS) and path.with_name(yes.SONGS).exists():
        return yes.read
    return next((read for start, read in _READERS if start.match(head)), None)


def _read_file(path: Path, roles: Roles) -> Batch:
    with _naming(path):
        if path.exists() and not path.is_file():
            raise UnknownFormatError("It is not an ordinary file. Save the data to one first.")
        if read := _data_set_reader(path):
            return read(path)
        with empty_table() as table:
            load_file(table, path, roles)
            return read_batch(find_layout(table, roles), path)


def _read_frame(frame: Frame, roles: Roles) -> Batch:
    with _naming(frame.name), empty_table() as table:
        load_frame(table, frame.table)
        return read_batch(find_layout(table, roles), Path(frame.name))


@contextmanager
def _naming(what: Path | str) -> Iterator[None]:
    """Say which input an error is about."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{what}: {error}") from error
    except OSError as error:
        raise InputError(f"{error.filename or what}: {error.strerror}. Check the path.") from error


def _raise(error: OSError) -> None:
    raise error
