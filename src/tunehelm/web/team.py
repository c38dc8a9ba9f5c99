"""Several server processes on one port. Their parent keeps the hub, and answers no request."""

import logging
import multiprocessing
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.managers import BaseManager
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, cast

from prometheus_client import Metric

from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.services.scrobbles import Receiver
from tunehelm.web.address import Address
from tunehelm.web.hub import Hub
from tunehelm.web.serving import Serving, Settings
from tunehelm.web.uvicorns import GRACE_SECONDS, uvicorn_for
from tunehelm.web.worker import Worker

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2
REPORT_SECONDS = 1.0
RESTART_SECONDS = 1.0  # so that a process that cannot start does not take a core
# A fork would copy the parent's threads' locks, and its connections to the store.
_FRESH = multiprocessing.get_context("spawn")


class _Line(BaseManager):
    """To the hub, over a socket in a private folder and under a key that only children inherit."""

    hub: Callable[[], Hub]


class Team:
    """It is run and stopped as a `uvicorn.Server` is."""

    def __init__(self, hub: Hub, home: Path, address: Address, settings: Settings) -> None:
        self.should_exit = False
        self._hub, self._size, self._given = hub, settings.workers, (home, address, settings)

    def run(self, sockets: list[socket.socket]) -> None:
        _Line.register("hub", lambda: self._hub)
        line = _Line().get_server()
        threading.Thread(target=line.serve_forever, daemon=True).start()

        def start(number: int) -> BaseProcess:
            given = number, line.address, sockets, *self._given
            process = _FRESH.Process(target=_serve, args=given)
            process.start()
            return process

        processes: list[BaseProcess] = []
        try:
            processes.extend(map(start, range(self._size)))
            while not self.should_exit:
                ended = wait([process.sentinel for process in processes], POLL_SECONDS)
                for number, process in enumerate(processes):
                    if process.sentinel in ended:
                        time.sleep(RESTART_SECONDS)
                        log.warning("Worker %d ended with status %s.", number, process.exitcode)
                        processes[number] = start(number)
        finally:
            _stop(processes)


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + 2 * GRACE_SECONDS
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
        process.join()


class _FarPart:
    def __init__(self, hub: Hub, part: str) -> None:
        self._hub, self._part = hub, part

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return lambda *arguments: self._hub.call(self._part, name, arguments)


class _FarHub:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self.worker = cast(Worker, _FarPart(hub, "worker"))
        self.receiver = cast(Receiver, _FarPart(hub, "receiver"))

    def exchange(self, number: int, own: list[Metric]) -> list[Metric]:
        return self._hub.exchange(number, own)


def _serve(
    number: int,
    hub_address: str,
    sockets: list[socket.socket],
    home: Path,
    address: Address,
    settings: Settings,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops all
    _Line.register("hub")
    line = _Line(hub_address)
    line.connect()
    hub = line.hub()
    with Library.open(home) as library:
        library.never_wait()
        serving = Serving(library, address, settings, _FarHub(hub), number)
        server = uvicorn_for(serving)

        def report_until_orphaned() -> None:
            with suppress(OSError, EOFError):
                while True:
                    hub.report(number, serving.metrics.collect())
                    time.sleep(REPORT_SECONDS)
            server.should_exit = True

        threading.Thread(target=report_until_orphaned, daemon=True).start()
        # Requests are shared out as they come, so none should find a process still cold.
        with suppress(InputError):
            library.engine(settings.method)
        server.run(sockets)
