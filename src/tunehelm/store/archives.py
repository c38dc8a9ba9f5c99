"""The backup file: a zip of a home's store and models, and a manifest.

tunehelm-backup.json
store.sqlite
models/<method>/...
"""

import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, is_zipfile

from pydantic import BaseModel

from tunehelm.atomic import OWNER_ONLY, move_into_place
from tunehelm.errors import InputError
from tunehelm.store.store import FILE_NAME

FORMAT = 1
MANIFEST = "tunehelm-backup.json"
# A million tracks, all analysed, with 20 million listens and a model come to under a quarter.
MAX_BYTES = 64 * 2**30
MAX_FILES = 10_000
_MAX_MANIFEST_BYTES = 2**20
_MEMBER = re.compile(rf"{re.escape(FILE_NAME)}|models/[a-z\d-]+/(current|[a-f\d]+/\w+\.(npy|json))")
# What zipfile raises for a cut, garbled or encrypted zip. ValueError is also a bad manifest.
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


class Manifest(BaseModel):
    format: int
    version: str  # of tunehelm
    made_at: datetime
    files: list[str]


def pack(draft: Path, path: Path) -> None:
    """Zip the folder, read the zip back, and move it to `path`, on the same disk."""
    names = sorted(it.relative_to(draft).as_posix() for it in draft.rglob("*") if it.is_file())
    manifest = Manifest(
        format=FORMAT, version=version("tunehelm"), made_at=datetime.now(UTC), files=names
    )
    packed = draft / "backup.zip"
    packed.touch(OWNER_ONLY)
    # The lowest level is several times faster than the default, for a tenth more bytes.
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        for name in names:
            # Most of a model is learned floats, which take long to deflate and hardly shrink.
            archive.write(draft / name, name, ZIP_STORED if name.endswith(".npy") else None)
    with _opened(packed) as archive:
        _checked(archive, path)
        if archive.testzip():
            raise InputError(f"{path} did not read back as written. Choose another disk.")
    move_into_place(packed, path)


def unpack(path: Path, folder: Path) -> Manifest:
    """Each file's checksum is tested as it is read."""
    with _opened(path) as archive:
        manifest = _checked(archive, path)
        size = sum(member.file_size for member in archive.infolist())
        if size > shutil.disk_usage(folder).free:
            raise InputError(
                f"{path} unpacks to {size / 1e6:,.0f} MB, and the home's disk has less room. "
                "Free some, or name another folder with --home."
            )
        archive.extractall(folder, manifest.files)  # zipfile stops at each declared size
    return manifest


def is_backup(path: Path) -> bool:
    try:
        with _opened(path) as archive:
            return MANIFEST in archive.namelist()
    except InputError:
        return False


def damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path} is damaged ({cause}). Nothing was changed. Use another backup.")


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Name one that `tunehelm backup` wrote.")
    try:
        with path.open("rb") as file:
            if not is_zipfile(file):
                raise InputError(
                    f"{path} is not a tunehelm backup, or it is damaged or cut short. "
                    "Name a file that `tunehelm backup` wrote."
                )
            with ZipFile(file) as archive:
                if any(member.header_offset < 0 for member in archive.infolist()):
                    raise BadZipFile("a part is missing")
                yield archive
    except InputError:
        raise
    except _DAMAGE as error:
        raise damaged(path, str(error).partition("\n")[0]) from error


def _checked(archive: ZipFile, path: Path) -> Manifest:
    members, names = archive.infolist(), archive.namelist()
    if MANIFEST not in names:
        raise InputError(
            f"{path} is not a tunehelm backup. For a history or tables, use `tunehelm import`."
        )
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
        raise InputError(
            f"{path} is past the limits of a backup: {MAX_FILES:,} files and "
            f"{MAX_BYTES // 2**30} GiB. Nothing was changed."
        )
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise damaged(path, "its compression is unknown")
    with archive.open(MANIFEST) as file:
        text = file.read(_MAX_MANIFEST_BYTES)
    if _Format.model_validate_json(text).format > FORMAT:
        raise newer(path)
    manifest = Manifest.model_validate_json(text)
    if FILE_NAME not in manifest.files or not set(manifest.files) <= set(names):
        raise damaged(path, "a file is missing from it")
    if not all(map(_MEMBER.fullmatch, manifest.files)):
        raise damaged(path, "it lists a file that no backup holds")
    return manifest


def newer(path: Path) -> InputError:
    return InputError(f"{path} is from a newer tunehelm. Nothing was changed. Upgrade first.")


class _Format(BaseModel):
    """All that a later version's manifest is sure to have."""

    format: int
