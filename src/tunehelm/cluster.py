"""Calling plain functions on a Ray cluster. Ray places each call, and repeats it if a worker dies.

Only this module imports Ray.
"""

import logging
import os
import socket
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, TypeVar
from urllib.parse import urlsplit

from tunehelm.errors import InputError
from tunehelm.extras import needs_extra

log = logging.getLogger(__name__)

KNOCK_SECONDS = 5
# At a port where another program answers, Ray would try 20 times, for 30 seconds each.
_PATIENCE = {"RAY_NUM_REDIS_GET_RETRIES": "1", "RAY_py_gcs_connect_timeout_s": "10"}
# One call waits for each core while another runs, and no more arguments than that are held.
CALLS_A_CORE = 2
_SAME_SOFTWARE = "Every node needs the same versions of Python, Ray and tunehelm as this one."

T = TypeVar("T")


class ClusterError(InputError):
    """The cluster could not be reached, or could not do the work."""


class Cluster:
    def share(self, value: object) -> Any:
        """Stands for `value` as an argument, so that it travels to each node only once."""
        import ray

        return ray.put(value)

    def starmap(
        self, function: Callable[..., T], calls: Iterable[tuple[Any, ...]]
    ) -> Generator[T, None, None]:
        """As `itertools.starmap`. Closing the generator cancels the calls that are left."""
        import ray

        remote, own_version = ray.remote(_call), version("tunehelm")
        unread: deque[Any] = deque()
        running: list[Any] = []
        try:
            for arguments in calls:
                unread.append(remote.remote(own_version, function, *arguments))
                running.append(unread[-1])
                if len(running) >= CALLS_A_CORE * max(_cores(), 1):
                    _, running = ray.wait(running)
                while unread and unread[0] not in running:
                    yield _result(unread.popleft())
            while unread:
                yield _result(unread.popleft())
        finally:
            for call in unread:
                ray.cancel(call)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    """address: HOST:PORT, ray://HOST:PORT or auto. A caller's own connection is used as it is."""
    if not find_spec("ray"):
        raise InputError(needs_extra("--ray", "ray"))
    if address != "auto":
        _knock(address)
    for name, value in _PATIENCE.items():
        os.environ.setdefault(name, value)
    import ray

    if ray.is_initialized():
        yield Cluster()
        return
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError, ValueError, ImportError, ray.exceptions.RayError) as error:
        raise ClusterError(
            f"Cannot join the Ray cluster at {address}: {_last_line(error.__cause__ or error)}\n"
            "On one of its nodes, give the head's HOST:6379. Elsewhere, give ray://HOST:10001."
        ) from error
    try:
        if not _cores():
            log.warning("The Ray cluster has no workers yet. Waiting for one to join.")
        yield Cluster()
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    """Ray would go on trying for minutes."""
    try:
        url = urlsplit(address if "://" in address else f"ray://{address}")
        if url.scheme != "ray" or not (url.hostname and url.port):
            raise ValueError
        socket.create_connection((url.hostname, url.port), KNOCK_SECONDS).close()
    except ValueError:
        raise InputError(
            f"{address!r} is not a Ray address. Give HOST:PORT, ray://HOST:PORT or auto."
        ) from None
    except OSError as error:
        raise ClusterError(
            f"Nothing answers at {address}: {error.strerror or error}. Check the address, or "
            "start a cluster with: ray start --head"
        ) from error


def _cores() -> int:
    import ray

    return int(ray.cluster_resources().get("CPU", 0))


def _call(wanted_version: str, function: Callable[..., T], *arguments: Any) -> T:
    if (found := version("tunehelm")) != wanted_version:
        raise ImportError(f"A worker has tunehelm {found}, not {wanted_version}.")
    return function(*arguments)


def _result(call: Any) -> Any:
    import ray
    from ray.exceptions import RayError, RayTaskError

    try:
        return ray.get(call)
    except RayTaskError as error:
        if "ModuleNotFoundError" in str(error) or isinstance(error.cause, ImportError):
            raise ClusterError(f"{_last_line(error)} {_SAME_SOFTWARE}") from error
        raise
    except RayError as error:
        cause = str(error).strip().partition("\n")[0]
        raise ClusterError(f"The Ray cluster gave up on a task: {cause}") from error


def _last_line(error: BaseException) -> str:
    return str(error).strip().rpartition("\n")[2].rstrip(".") + "."
