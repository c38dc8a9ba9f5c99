"""Replacing a file so that a reader sees the old content or the new, never a part."""

import os
import shutil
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


def replace_file(path: Path, content: bytes) -> None:
    path = path.resolve()  # a link keeps pointing at its file
    draft = path.with_name(f".tunehelm-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
