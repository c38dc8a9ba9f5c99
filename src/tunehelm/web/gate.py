"""What every request passes first. A path needs a token unless it is listed as open."""

import sqlite3
import time
from collections.abc import Collection
from urllib.parse import quote

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tunehelm.errors import InputError
from tunehelm.mixing.remote import Remote, asked_by
from tunehelm.services.tokens import Token
from tunehelm.web.faults import Refusal, reply_to, store_failure
from tunehelm.web.rates import Rates
from tunehelm.web.serving import Serving

STATIC = "/static/"
_FROM_ITSELF = ("script", "style", "font", "img", "media", "connect", "manifest")
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in _FROM_ITSELF),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = [
    (b"content-security-policy", "; ".join(_POLICY).encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
# "Token" is how ListenBrainz's clients send one.
_SCHEMES = ("bearer", "token")


class Gate:
    def __init__(self, app: ASGIApp, serving: Serving, open_paths: Collection[str]) -> None:
        self._app, self._serving, self._open_paths = app, serving, open_paths
        self._address, self._tokens = serving.address, serving.library.tokens
        self._rates = Rates(serving.settings.rate_limit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        send = self._stamping(scope, send)
        prefix = self._address.prefix
        if prefix and scope["path"] == prefix:  # the page's relative links need the slash
            return await RedirectResponse(f"{quote(prefix)}/")(scope, receive, send)
        if scope["path"].startswith(f"{prefix}/"):  # a proxy may or may not have taken it off
            scope["path"] = scope["path"].removeprefix(prefix)
        try:
            token = scope["token"] = self._admit(HTTPConnection(scope))
        except Refusal as refusal:
            return await reply_to(refusal)(scope, receive, send)
        except (InputError, sqlite3.OperationalError) as error:
            return await store_failure(error)(scope, receive, send)
        trusted = token is not None and token.role != "listener"
        with asked_by(Remote(trusted, self._tokens.ever_given)):
            return await self._app(scope, receive, send)

    def _admit(self, request: HTTPConnection) -> Token | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._address.accepts_host(host):
            raise Refusal(
                400, "This server is not known by that Host. Start it with that --public-url."
            )
        if origin is not None and not self._address.accepts_origin(origin, host):
            raise Refusal(
                403, "A page at another Origin may not call this server. Check its --public-url."
            )
        path = request.scope["path"]
        if path in self._open_paths or path.startswith(STATIC):
            return None
        secret = secret_of(request, self._serving.cookie)
        if not secret or not (token := self._tokens.find(secret)):
            raise Refusal(
                401,
                "A valid token is needed. Open a sign-in link, or make a token with "
                "`tunehelm token NAME` and send it as `Authorization: Bearer TOKEN`.",
            )
        if not self._rates.allows((token.role, token.name)):
            limit = f"{self._rates.per_second:,g} requests a second"
            raise Refusal(429, f"This is over {limit}. Slow down.", retry_after=1)
        return token

    def _stamping(self, scope: Scope, send: Send) -> Send:
        """`send`, with the headers of every reply, and with the reply counted."""
        started = time.perf_counter()

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = message["headers"] = [*message["headers"], *_HEADERS]
                if not any(name == b"cache-control" for name, _ in headers):
                    headers.append(
                        (b"cache-control", b"no-store" if scope.get("token") else b"no-cache")
                    )
                route = getattr(scope.get("route"), "path", "other")
                seconds = time.perf_counter() - started
                self._serving.metrics.answered(scope["method"], route, message["status"], seconds)
            await send(message)

        return stamped


def secret_of(request: HTTPConnection, cookie: str) -> str | None:
    if "authorization" in request.headers:
        scheme, _, given = request.headers["authorization"].partition(" ")
        if scheme.lower() in _SCHEMES:  # and not the password of a proxy in front
            return given.strip()
    secret = request.cookies.get(cookie)
    if secret and not _comes_from_the_page(request):
        raise Refusal(403, "The sign-in cookie works only from this server's own page.")
    return secret


def _comes_from_the_page(request: HTTPConnection) -> bool:
    """SameSite alone would let a page on another port of this host use the cookie."""
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return False
    return request.scope["method"] in ("GET", "HEAD") or "origin" in request.headers
