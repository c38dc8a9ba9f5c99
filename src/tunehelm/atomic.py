"""Replacing a file so that a reader sees the old content or the new, never a part."""

import os
import shutil
from functools import partial
from pathlib import Path

from tunehelm.errors import InputError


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
    draft = path.with_name(f".tunehelm-{os.urandom(6).hex()}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode or 0o666)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if mode is None and path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
