"""Listening on a port, and answering there from one process or several."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

from tunehelm.catalog.dataset import OWNER
from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.web.address import Address, sign_in_link
from tunehelm.web.hub import Hub
from tunehelm.web.serving import Serving, Settings
from tunehelm.web.team import Team
from tunehelm.web.uvicorns import uvicorn_for

# Short, since it is printed at every start.
OWNER_LINK_LIFE = timedelta(days=1)


class Server:
    """It listens from when it is made, and answers once it runs."""

    def __init__(self, library: Library, address: Address, settings: Settings) -> None:
        library.has_model(settings.method)  # a wrong name is refused before anything is made
        self._socket = _listening(address)
        self._library = library
        self.address = replace(address, port=self._socket.getsockname()[1])
        self.url = self.address.url
        library.tokens.prepare()
        library.never_wait()
        self._hub = Hub(library, settings.method, settings.refresh_minutes)
        self.answering = (
            Team(self._hub, library.home, self.address, settings)
            if settings.workers > 1
            else uvicorn_for(Serving(library, self.address, settings, self._hub))
        )

    def link(self) -> str:
        """A new link that signs the owner in."""
        token = self._library.tokens.create_link(OWNER, OWNER_LINK_LIFE)
        return sign_in_link(self.url, token.secret)

    def run(self) -> None:
        with self._socket, self._hub.running():
            self.answering.run([self._socket])

    def stop(self) -> None:
        self.answering.should_exit = True


@contextmanager
def running(library: Library, public_url: str | None = None, **settings: Any) -> Iterator[Server]:
    """Serve the library's home from a thread, on a free loopback port."""
    with Library.open(library.home) as served:
        server = Server(served, Address.of(None, 0, public_url), Settings(**settings))
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield server
        finally:
            server.stop()
            thread.join()


def _listening(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listening = socket.create_server((address.host, address.port), family=family, backlog=2048)
    except (OSError, TypeError, UnicodeError) as error:
        raise InputError(
            f"Cannot listen on {address.host}, port {address.port}: {error}. "
            "Choose another with --host or --port."
        ) from error
    # Connections inherit it. Without it, a reply in two writes waits 40 ms for an acknowledgement.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening
