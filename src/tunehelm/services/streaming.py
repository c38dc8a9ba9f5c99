"""Tracks as files that a browser can play and seek in."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from tunehelm.audio.decoding import AudioFaultError
from tunehelm.audio.streaming import media_type, write_flac
from tunehelm.catalog.records import Standing
from tunehelm.catalog.tracks import Catalog
from tunehelm.errors import InputError
from tunehelm.players.protocol import ServerError

# About thirty tracks.
CACHE_BYTES = 2**30

# As `Library.download`.
Download = Callable[..., bool]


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

    def __init__(self, cache: Path, download: Download) -> None:
        self._cache, self._download = cache, download
        self._filling = threading.BoundedSemaphore(2)

    def of(self, catalog: Catalog, track: int, listener: str, *, decode: bool = False) -> Stream:
        """A track with no file here comes from a music server, through the listener's login."""
        start_ms, end_ms = catalog.spans[track].tolist()
        try:
            if (file := file_of(catalog, track)) is None:
                file, start_ms, end_ms = self._downloaded(catalog.ids[track], listener), 0, 0
            if not (decode or start_ms or end_ms) and (kind := media_type(file)):
                return Stream(file, kind)
            return Stream(self._decoded(file, start_ms, end_ms or None), "audio/flac")
        except AudioFaultError as fault:
            raise UnplayableError(f"This track's file cannot be played: {fault}.") from fault
        except OSError as error:
            raise UnplayableError(f"This track cannot be played: {error.strerror}.") from error

    def _decoded(self, file: Path, start_ms: int, end_ms: int | None) -> Path:
        stat = file.stat()
        about = str(file), stat.st_size, stat.st_mtime_ns, start_ms, end_ms
        return self._cached(about, ".flac", partial(write_flac, file, start_ms, end_ms))

    def _downloaded(self, track_id: str, listener: str) -> Path:
        def write(path: Path) -> None:
            try:
                found = self._download(track_id, path, listener=listener)
            except ServerError as error:
                raise UnplayableError("The music server would not send this track.") from error
            if not found:
                raise UnplayableError("This track has no file on the server, or its drive is away.")

        return self._cached((listener, track_id), ".audio", write)

    def _cached(self, about: object, suffix: str, write: Callable[[Path], object]) -> Path:
        name = blake2b(ascii(about).encode(), digest_size=16).hexdigest()
        cached = self._cache / f"{name}{suffix}"
        if not cached.exists():
            with self._filling:
                if not cached.exists():
                    self._make_room()
                    draft = cached.with_suffix(f".{os.urandom(4).hex()}")
                    try:
                        write(draft)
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
