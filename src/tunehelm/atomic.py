"""Replacing a file so that a reader sees the old content or the new, never a part."""

import os
import shutil
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from tunehelm.errors import InputError

OWNER_ONLY = 0o600
# A draft lasts for a moment, so one of this age was left by a killed command.
_ABANDONED_SECONDS = 3600
# Windows will not replace a file while a reader, or a virus scanner, has it open.
_PAUSES_SECONDS = (0.01, 0.1, 0.5, 2) if os.name == "nt" else ()


def check_writable(path: Path) -> None:
    """Raise `InputError` if `replace_file` could not write there."""
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Create it, or write somewhere else.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} exists and is not a plain file. Choose another name.")
    if not os.access(path.resolve().parent, os.W_OK):
        raise InputError(f"The folder {path.parent} is not writable. Write somewhere else.")


def replace_file(path: Path, content: bytes, *, mode: int | None = None) -> None:
    """mode: the permissions, which then hold from the first byte. By default, the old file's."""
    path = path.resolve()  # a link keeps pointing at its file
    _sweep(path.parent)
    draft = path.with_name(f".tunehelm-{os.urandom(6).hex()}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode or 0o666)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if mode is None and path.exists():
            shutil.copymode(path, draft)
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move_into_place(draft: Path, path: Path) -> None:
    """Replace `path` with a file on the same disk, so that a power cut leaves one or the other."""
    path = path.resolve()
    flush(draft)
    _replace(draft, path)


def _replace(draft: Path, path: Path) -> None:
    for pause in _PAUSES_SECONDS:
        with suppress(PermissionError):
            draft.replace(path)
            break
        time.sleep(pause)
    else:
        draft.replace(path)
    flush(path.parent)


def flush(path: Path) -> None:
    """Wait until a file's content, or a folder's list of names, is on the disk."""
    if path.is_dir():
        with suppress(OSError):  # Windows and some network disks cannot
            _sync(os.open(path, os.O_RDONLY))
    else:
        _sync(os.open(path, os.O_RDWR))


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _sweep(folder: Path) -> None:
    for draft in folder.glob(".tunehelm-*.part"):
        with suppress(OSError):  # it may be another user's, or gone by now
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()
