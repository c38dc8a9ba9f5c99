"""Folders for work in progress. One that a killed command left is removed by the next."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir, mkdtemp

from filelock import FileLock

_PREFIX, _SUFFIX = ".tunehelm-", ".draft"
# Far longer than the moment between making a folder and locking it.
_LOCKED_WITHIN_SECONDS = 60


@contextmanager
def draft_folder(parent: Path | None = None) -> Iterator[Path]:
    """An empty folder that only this user can read, by default among the temporary files."""
    parent = parent or Path(gettempdir())
    sweep_drafts(parent)
    draft = Path(mkdtemp(_SUFFIX, _PREFIX, parent))
    try:
        with FileLock(draft / "lock"):
            (draft / "work").mkdir()
            yield draft / "work"
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def sweep_drafts(parent: Path) -> None:
    for draft in parent.glob(f"{_PREFIX}*{_SUFFIX}"):
        # It may be in use, another user's, or gone by now.
        with suppress(OSError):
            is_old = time.time() - draft.stat().st_mtime > _LOCKED_WITHIN_SECONDS
            if not draft.is_symlink() and (is_old or (draft / "work").exists()):
                with FileLock(draft / "lock", blocking=False):
                    pass  # so its owner has died
                shutil.rmtree(draft)
