"""HTTP to one server, with bounded retries, and with secrets that go nowhere else."""

import json
import logging
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from contextvars import ContextVar
from functools import partial
from typing import Any, BinaryIO, TypeVar
from urllib.parse import quote, quote_plus

import httpx

from tunehelm.errors import InputError
from tunehelm.players.fields import Json, number
from tunehelm.players.protocol import LoginError, RefusedError, ServerError

T = TypeVar("T")

PAUSES = (0.5, 1.0, 2.0)  # seconds before each further try
LONGEST_PAUSE = 30.0  # that a server may ask for
TIMEOUT = httpx.Timeout(30.0, connect=5.0)
MOST_REDIRECTS = 3
MOST_AUDIO_BYTES = 2**32
MOST_REPLY_BYTES = 2**28  # most lists come in pages, but the starred tracks come at once
PAGE = 500
# Proxies refuse a URL of over about 8 KB.
IDS_IN_A_URL = 100
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

# HTTPX logs each URL, and its transport each redirect. Subsonic's secrets are in the query.
_is_sending = ContextVar("is_sending", default=False)
for _logger in ("httpx", "httpcore.http11"):
    logging.getLogger(_logger).addFilter(lambda record: not _is_sending.get())


class PassingError(ServerError):
    """Another try may succeed."""

    def __init__(self, message: str, *, was_heard: bool = True, pause: float = 0) -> None:
        super().__init__(message)
        self.was_heard = was_heard  # the server may have acted on the request
        self.pause = pause


def retried(attempt: Callable[[], T], *, repeatable: bool = True) -> T:
    """repeatable: whether it does no harm if the server acts twice."""
    pauses = iter(PAUSES)
    while True:
        try:
            return attempt()
        except PassingError as error:
            pause = next(pauses, None)
            if pause is None or error.pause > LONGEST_PAUSE or (error.was_heard and not repeatable):
                raise ServerError(str(error)) from None
            time.sleep(max(pause, error.pause))


def chunks(ids: Sequence[T]) -> Iterator[Sequence[T]]:
    return (ids[at : at + IDS_IN_A_URL] for at in range(0, len(ids), IDS_IN_A_URL))


class Http:
    def __init__(self, address: str, *, without: Sequence[str] = ()) -> None:
        """without: ends of the path that belong to the server's web page or API."""
        self._base = _base_of(address, without)
        self.address = str(self._base).rstrip("/")
        self.headers = {"Accept": "application/json", "User-Agent": "tunehelm"}
        self._secrets: set[str] = set()
        self._client = httpx.Client(
            timeout=TIMEOUT,
            verify=httpx.create_ssl_context(),
            trust_env=self._base.host not in _LOOPBACK,  # a proxy's loopback is not ours
        )

    def hide(self, *secrets: str) -> None:
        """Keep these out of messages, since a server may repeat what it was sent."""
        self._secrets |= {form for it in secrets if it for form in (it, quote(it), quote_plus(it))}

    def quoted(self, words: object) -> str:
        """What a server or the network said, made fit to show."""
        said = str(words)
        for secret in sorted(self._secrets, key=len, reverse=True):
            said = said.replace(secret, "***")
        return said[:200].strip().rstrip(".")

    def json(
        self,
        method: str,
        path: str,
        *,
        check: Callable[[Any], Any] = lambda reply: reply,
        repeatable: bool = True,
        explained: Collection[int] = (),
        **request: Any,
    ) -> Any:
        """What `check` makes of the reply, which is None if empty. It may raise `PassingError`.

        explained: error statuses whose body also goes to `check`.
        request: as HTTPX takes it: params, headers, data, json.
        """

        def read(response: httpx.Response) -> Any:
            body = b"".join(self._parts(response, MOST_REPLY_BYTES))
            try:
                reply = json.loads(body) if body else None
            except (ValueError, RecursionError):
                raise ServerError(
                    f"{self.address} did not answer in JSON. Check the address and the kind of "
                    "server, and that no sign-in page stands before it."
                ) from None
            return check(reply)

        attempt = partial(self._attempt, method, path, read, request, explained)
        return retried(attempt, repeatable=repeatable)

    def pages(
        self, path: str, paging: Callable[[int], Json], read: Callable[[Any], tuple[list[T], Any]]
    ) -> Iterator[T]:
        """Every row, from a server that states a total.

        paging: the parameters of the page at an offset. read: a reply's rows, and the total.
        """
        offset, total = 0, 0

        def check(reply: Any) -> tuple[list[T], int]:
            found, stated = read(reply)
            # A list that shrinks moves its rows up, past the page that was last read.
            if stated is None or number(stated) < total or (not found and offset < number(stated)):
                raise PassingError(f"{self.address} sent only part of a list. Try again later.")
            return found, int(number(stated))

        while True:
            found, total = self.json("GET", path, params=paging(offset), check=check)
            yield from found
            if (offset := offset + len(found)) >= total:
                return

    def download(self, path: str, file: BinaryIO, **request: Any) -> None:
        def write(response: httpx.Response) -> None:
            kind = response.headers.get("Content-Type", "")
            if any(word in kind for word in ("json", "xml", "html")):
                raise RefusedError(f"{self.address} sent no audio. May this login download?", 0)
            file.seek(0)
            file.truncate()
            file.writelines(self._parts(response, MOST_AUDIO_BYTES))

        retried(lambda: self._attempt("GET", path, write, request))

    def close(self) -> None:
        self._client.close()

    def _parts(self, response: httpx.Response, most_bytes: int) -> Iterator[bytes]:
        size = 0
        for part in response.iter_bytes():
            if (size := size + len(part)) > most_bytes:
                limit = f"{most_bytes // 2**20:,} MiB"
                raise RefusedError(f"{self.address} sent over {limit} in one reply. Check it.", 0)
            yield part

    def _attempt(
        self,
        method: str,
        path: str,
        read: Callable[[httpx.Response], T],
        request: Json,
        explained: Collection[int] = (),
    ) -> T:
        quiet = _is_sending.set(True)
        try:
            with closing(self._followed(method, path, request)) as response:
                if response.status_code not in explained:
                    self._check_status(response)
                return read(response)
        except httpx.RequestError as error:
            raise self._network_fault(error) from None
        finally:
            _is_sending.reset(quiet)

    def _followed(self, method: str, path: str, request: Json) -> httpx.Response:
        url = httpx.URL(self.address + path)
        request = {**request, "headers": self.headers | request.get("headers", {})}
        for _ in range(MOST_REDIRECTS + 1):
            sent = self._client.build_request(method, url, **request)
            response = self._client.send(sent, stream=True)
            if response.next_request is None:
                return response
            response.close()
            url = response.next_request.url
            if not _is_same_server(self._base, url):
                elsewhere = self.quoted(f"{url.scheme}://{url.netloc.decode()}")
                raise ServerError(
                    f"{self.address} redirects to {elsewhere}, and the login was not sent on. "
                    "If that is your server, connect to it."
                )
        raise ServerError(f"{self.address} redirects without end. Check the address.")

    def _check_status(self, response: httpx.Response) -> None:
        status = response.status_code
        said = f"{self.address} answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
        if status == 401:
            raise LoginError(f"{self.address} refused the login. Check it, and connect again.")
        if status == 429 or (status >= 500 and status != 501):
            headers = response.headers
            pause = number(headers.get("Retry-After") or headers.get("X-RateLimit-Reset-In"))
            raise PassingError(f"{said}. Try again later.", was_heard=status != 429, pause=pause)
        if not response.is_success:
            raise RefusedError(f"{said}. Check the address, and what this login may do.", status)

    def _network_fault(self, error: httpx.RequestError) -> ServerError:
        cause = self.quoted(error) or type(error).__name__
        if "CERTIFICATE_VERIFY_FAILED" in cause:
            return ServerError(
                f"The certificate of {self.address} is not trusted: {cause}. If your own "
                "authority signed it, name that authority's file in SSL_CERT_FILE."
            )
        return PassingError(
            f"Cannot reach {self.address}: {cause}. Check the address, and that the server runs.",
            was_heard=not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout),
        )


def _base_of(address: str, without: Sequence[str]) -> httpx.URL:
    """No message repeats the address, which may hold a password."""
    try:
        url = httpx.URL(address.strip())
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise InputError("Give the server's address in full, such as http://localhost:4533.")
    if url.userinfo:
        raise InputError("Leave the name and password out of the address, and use --user.")
    path = url.path.rstrip("/")
    for end in without:
        path = path.removesuffix(end)
    return url.copy_with(path=path, query=None, fragment=None)


def _is_same_server(base: httpx.URL, url: httpx.URL) -> bool:
    """A move from the standard HTTP port to the standard HTTPS one stays on the server."""
    return (url.host, url.port) == (base.host, base.port) and url.scheme in (base.scheme, "https")
