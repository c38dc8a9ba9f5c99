"""Tracks as files that a browser can play and seek in."""

import os
import threading
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from tunehelm.audio.decoding import AudioFaultError
from tunehelm.audio.streaming import media_type, write_flac
from tunehelm.catalog.records import Standing
from tunehelm.catalog.tracks import Catalog
from tunehelm.errors import InputError

# About thirty tracks.
CACHE_BYTES = 2**30


class UnplayableError(InputError):
    """The message never holds the path."""


class Stream(NamedTuple):
    file: Path
    media_type: str


def file_of(catalog: Catalog, track: int) -> Path | None:
    """The track's file, if it is on this machine's disk and has not been withdrawn."""
    path = catalog.paths[track]
    # Unlike pathlib's, this test gives False for a name that is too long or not readable.
    return Path(path) if is_playable(catalog, track) and os.path.isfile(path) else None  # noqa: PTH113


def is_playable(catalog: Catalog, track: int) -> bool:
    return bool(catalog.standing[track] == Standing.PLAYABLE) and "://" not in catalog.paths[track]


class Streams:
    """A file is served as it is where it can be. The rest are decoded once, into a cache."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._decoding = threading.BoundedSemaphore(2)

    def of(self, catalog: Catalog, track: int, *, decode: bool = False) -> Stream:
        file = file_of(catalog, track)
        if file is None:
            raise UnplayableError("This track has no file on the server, or its drive is away.")
        start_ms, end_ms = catalog.spans[track].tolist()
        try:
            if not (decode or start_ms or end_ms) and (kind := media_type(file)):
                return Stream(file, kind)
            return Stream(self._decoded(file, start_ms, end_ms or None), "audio/flac")
        except AudioFaultError as fault:
            raise UnplayableError(f"This track's file cannot be played: {fault}.") from fault
        except OSError as error:
            raise UnplayableError(f"This track cannot be played: {error.strerror}.") from error

    def _decoded(self, file: Path, start_ms: int, end_ms: int | None) -> Path:
        stat = file.stat()
        about = ascii((str(file), stat.st_size, stat.st_mtime_ns, start_ms, end_ms))
        cached = self._cache / f"{blake2b(about.encode(), digest_size=16).hexdigest()}.flac"
        if not cached.exists():
            with self._decoding:
                if not cached.exists():
                    self._make_room()
                    draft = cached.with_suffix(f".{os.urandom(4).hex()}")
                    try:
                        write_flac(file, start_ms, end_ms, draft)
                        draft.replace(cached)
                    finally:
                        draft.unlink(missing_ok=True)
        return cached

    def _make_room(self) -> None:
        self._cache.mkdir(parents=True, exist_ok=True)
        # Another request may be doing the same, and Windows keeps a file that is being sent.
        with suppress(OSError):
            held = 0
            for file in sorted(self._cache.iterdir(), key=lambda file: -file.stat().st_mtime):
                held += file.stat().st_size
                if held > CACHE_BYTES:
                    file.unlink()
