"""The paths and the refusals that ListenBrainz's clients know, on either side of the gate."""

import json
import re
from urllib.parse import parse_qs

from fastapi import APIRouter
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tunehelm.web.bodies import MIB, new_router
from tunehelm.web.replies import Json

ROOT = "/1"
_VALIDATE = "validate-token"
# Some clients add "/1" to the URL that they are given and some do not, so either URL serves.
_ENDPOINT = re.compile(rf"/+(?:1/+)*({_VALIDATE}|submit-listens|(?:user|feedback)/.+?)/?")


def foreign_router(prefix: str, max_bytes: int = MIB) -> APIRouter:
    """For another program's API. Its requests are checked, but it is not in our own schema."""
    checked = new_router(prefix, max_bytes=max_bytes).route_class
    return APIRouter(
        prefix=prefix, route_class=checked, default_response_class=Json, include_in_schema=False
    )


class Dialect:
    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app, self._prefix = app, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (found := _ENDPOINT.fullmatch(scope.get("path", "").removeprefix(self._prefix))):
            return await self._app(scope, receive, send)
        scope["path"], headers = f"{self._prefix}{ROOT}/{found[1]}", MutableHeaders(scope=scope)
        del headers["content-type"]  # ListenBrainz reads JSON under any
        query = parse_qs(scope["query_string"].decode("latin-1"), encoding="latin-1")
        if found[1] == _VALIDATE and "token" in query:
            headers.setdefault("authorization", f"Token {query['token'][0]}")
        is_validation = found[1] == _VALIDATE and "authorization" in headers
        refusal: list[Message] = []

        async def send_unless_refusal(message: Message) -> None:
            if refusal or message.get("status", 200) >= 400:
                refusal.append(message)
            else:
                await send(message)

        await self._app(scope, receive, send_unless_refusal)
        if refusal:
            await _translated(refusal, is_validation)(scope, receive, send)
        return None


def _translated(refusal: list[Message], is_validation: bool) -> Json:
    """Navidrome goes by the body's `code`. It takes a reply with none for a success."""
    start, *parts = refusal
    status, headers = start["status"], dict(Headers(raw=start["headers"]))
    cause = json.loads(b"".join(part["body"] for part in parts))["detail"]
    del headers["content-length"]
    if status == 401 and is_validation:
        return Json({"code": 200, "message": "Token invalid.", "valid": False}, 200, headers)
    if "retry-after" in headers:
        headers["x-ratelimit-reset-in"] = headers["retry-after"]
    status = 400 if status == 422 else status
    # Older versions of Navidrome send a listen again only after a 500 or a 503.
    return Json({"code": 503 if status == 429 else status, "error": cause}, status, headers)
