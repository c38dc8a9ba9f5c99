"""Replacing a file so that a reader sees the old content or the new, never a part."""

import os
import shutil
from pathlib import Path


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
