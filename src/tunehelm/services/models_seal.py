"""Checksums of a model's files. A garbled array would load without error, and mix wrongly."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path

from tunehelm.atomic import flush

_FILE_NAME = "checksums.json"
# About 30 ms of reading. Of a larger model, only the files whose time has changed are read.
ALWAYS_READ_BYTES = 32 * 2**20
_BLOCK_BYTES = 2**18


def seal(folder: Path) -> None:
    """Record what the folder holds."""
    files = {
        path.name: [path.stat().st_size, path.stat().st_mtime_ns, _checksum(path)]
        for path in folder.iterdir()
    }
    (folder / _FILE_NAME).write_text(json.dumps(files), encoding="utf-8")
    # A power cut may lose a file's data and keep its time. Reading a small model shows that.
    if not _is_small(files):
        for path in [*folder.iterdir(), folder]:
            flush(path)


def is_intact(folder: Path) -> bool:
    files = json.loads((folder / _FILE_NAME).read_bytes())
    is_small = _is_small(files)
    for name, (size, written, checksum) in files.items():
        path = folder / Path(name).name
        now = path.stat()
        touched = now.st_mtime_ns != written
        if now.st_size != size or ((is_small or touched) and _checksum(path) != checksum):
            return False
        if touched:
            with suppress(OSError):  # so that a copied home is read through only once
                os.utime(path, ns=(now.st_atime_ns, written))
    return True


def _is_small(files: dict[str, list[int]]) -> bool:
    return sum(size for size, _, _ in files.values()) <= ALWAYS_READ_BYTES


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum
