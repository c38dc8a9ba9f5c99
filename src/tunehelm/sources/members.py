"""A file to read, whether it lies on disk or inside a zip."""

import json
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from tunehelm.drafts import draft_folder
from tunehelm.sources.text import UnreadableError, decode

ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
# A decade of Spotify history is 155 MB, and Apple's export is three zips deep.
MAX_FILE_BYTES = 2**30
MAX_EXPANDED_BYTES = 8 * 2**30
# An export packs to about a twentieth. A zip made to fill memory packs to a thousandth.
MAX_EXPANSION, ALWAYS_EXPANDED_BYTES = 200, 64 * 2**20
MAX_ZIP_DEPTH = 4
MAX_ZIP_FILES = 200_000
_HEAD_BYTES = 16_384  # the header of Apple's Play Activity has 134 columns
# zipfile raises RuntimeError for a password.
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass
class _Allowance:
    """What one zip, with the zips inside it, may still expand to."""

    size: int
    files: int = MAX_ZIP_FILES

    @classmethod
    def of_zip(cls, size: int) -> Self:
        return cls(min(max(MAX_EXPANSION * size, ALWAYS_EXPANDED_BYTES), MAX_EXPANDED_BYTES))


@dataclass(frozen=True)
class Member:
    path: Path  # inside a zip, the zip's path and then the name within it
    _open: Callable[[], IO[bytes]]
    _size: Callable[[], int]
    _allowance: _Allowance | None = None  # of the outermost zip
    depth: int = 0  # how many zips it is inside

    @classmethod
    def at(cls, path: Path) -> Self:
        return cls(path, lambda: path.open("rb"), lambda: path.stat().st_size)

    def head(self) -> bytes:
        with _unzipping(), self._open() as file:
            return file.read(_HEAD_BYTES)

    def text(self) -> str:
        return decode(self._bytes())

    def unicode(self) -> str:
        """For a format that is always Unicode, where a bad byte should spoil only its own row."""
        data = self._bytes()
        return data.decode(json.detect_encoding(data), "replace")

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For a library that needs a real file."""
        if not self.depth:
            yield self.path
            return
        self._check_size()
        with draft_folder() as scratch:
            copy = scratch / "member"
            with _unzipping(), self._open() as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
            yield copy

    @contextmanager
    def unzipped(self) -> Iterator[list["Member"]]:
        """The files in this zip. None is expanded until it is read."""
        if self.depth >= MAX_ZIP_DEPTH:
            raise UnreadableError(f"It is inside {MAX_ZIP_DEPTH} other zips. Unpack it.")
        # Seeking backwards in a compressed file would expand it again from its start.
        source = BytesIO(self._bytes()) if self.depth else self.path
        with _unzipping():
            archive = ZipFile(source)
        allowance = self._allowance or _Allowance.of_zip(self._size())
        with archive:
            allowance.files -= len(archive.infolist())
            if allowance.files < 0:
                raise UnreadableError(f"It holds over {MAX_ZIP_FILES:,} files. Unpack it.")
            members = [
                Member(
                    self.path / name,
                    partial(_open_within, archive, info),
                    partial(int, info.file_size),  # zipfile reads no more than this
                    allowance,
                    self.depth + 1,
                )
                for info in archive.infolist()
                if _is_file(name := info.filename.replace("\\", "/").lstrip("/"))
            ]
            yield sorted(members, key=lambda member: member.path)

    def _bytes(self) -> bytes:
        self._check_size()
        with _unzipping(), self._open() as file:
            return file.read(self._size())

    def _check_size(self) -> None:
        if self._size() > MAX_FILE_BYTES:
            advice = "Unpack it, or split it." if self.depth else "Split it."
            raise UnreadableError(f"It is larger than {MAX_FILE_BYTES // 2**30} GiB. {advice}")
        if self._allowance is None:
            return
        if self._size() > self._allowance.size:
            limit = f"{MAX_EXPANSION} times its size, or {MAX_EXPANDED_BYTES // 2**30} GiB"
            raise UnreadableError(f"Its zip expands to over {limit}. Unpack it.")
        self._allowance.size -= self._size()


def _open_within(archive: ZipFile, info: ZipInfo) -> IO[bytes]:
    # With bzip2 or LZMA, zipfile expands all that it has read, however little was asked for.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UnreadableError("Its zip is packed in a way other than Deflate. Unpack it.")
    return archive.open(info)


def _is_file(name: str) -> bool:
    """macOS adds a twin of each file, with its attributes."""
    *folders, last = name.split("/")
    return bool(last) and not last.startswith("._") and "__MACOSX" not in folders


@contextmanager
def _unzipping() -> Iterator[None]:
    try:
        yield
    except UnreadableError:
        raise
    except _ZIP_ERRORS as error:
        if "password" in str(error):
            raise UnreadableError("It is in a zip with a password. Unpack it.") from error
        raise UnreadableError(f"The zip is damaged ({error}). Download it again.") from error
