"""What a request may reach when it comes over the network, and not from the home's own user.

The server sets this once for each request, so that no route can forget to pass it down.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Remote(NamedTuple):
    trusted: bool  # the owner or a service, and not one listener
    has_token: Callable[[str], bool]  # whether a listener was ever given a token of their own


_remote: ContextVar[Remote | None] = ContextVar("remote", default=None)


@contextmanager
def asked_by(remote: Remote) -> Iterator[None]:
    before = _remote.set(remote)
    try:
        yield
    finally:
        _remote.reset(before)


def is_remote() -> bool:
    return _remote.get() is not None


def is_trusted() -> bool:
    """Whether the asker may learn of the home's paths, imported playlists and listeners."""
    remote = _remote.get()
    return remote is None or remote.trusted


def may_be_owner(listener: str) -> bool:
    """Whether "me" may stand for this listener: not if they sign in under their own name."""
    remote = _remote.get()
    return remote is None or not remote.has_token(listener)
