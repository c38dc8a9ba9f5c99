"""Passwords and tokens, in a file beside the store that only its owner can read."""

import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from tunehelm.atomic import replace_file
from tunehelm.errors import InputError

FILE_NAME = "secrets.json"
_OWNER_ONLY = 0o600


def read_secrets(home: Path) -> dict[str, str]:
    """A missing or damaged file holds none, and each login then asks to be connected again."""
    path = home / FILE_NAME
    try:
        if os.name == "posix" and path.stat().st_mode & 0o077:
            path.chmod(_OWNER_ONLY)  # a copy or a restore may have opened it up
        secrets = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Run this as its owner.") from None
    return secrets if isinstance(secrets, dict) else {}


def keep_secrets(home: Path, keys: Collection[str], new: Mapping[str, str]) -> None:
    """Keep only those of `keys`. Call it while writing to the store, where writers take turns."""
    old = read_secrets(home)
    kept = {key: secret for key, secret in {**old, **new}.items() if key in keys}
    if kept != old:
        replace_file(home / FILE_NAME, json.dumps(kept).encode(), mode=_OWNER_ONLY)
