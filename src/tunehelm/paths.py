"""Paths as users type them."""

import os
from os import PathLike
from pathlib import Path


def typed_path(path: str | PathLike[str]) -> Path:
    """With ~ expanded. pathlib's own method fails on a name such as ~old.csv."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
