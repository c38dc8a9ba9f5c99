"""Reading a request: its size, its depth, and text that no store can hold."""

import json
import re
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from tunehelm.web.faults import Fault, Refusal, dotted
from tunehelm.web.replies import Json

MIB = 2**20
MAX_DEPTH = 16
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


class _CheckedRequest(Request):
    max_bytes = MIB

    async def body(self) -> bytes:
        if not hasattr(self, "_body"):
            stated = self.headers.get("content-length", "")
            self._within_limit(int(stated) if stated.isdecimal() else 0)
            body = bytearray()
            async for chunk in self.stream():
                body += chunk
                self._within_limit(len(body))
            kind = self.headers.get("content-type", "application/json")
            if body and kind.partition(";")[0].strip().lower() != "application/json":
                raise Refusal(415, "Send the body as JSON, with Content-Type: application/json.")
            self._body = bytes(body)
        return self._body

    async def json(self) -> Any:
        try:
            return _checked(json.loads(await self.body()), ())
        except (ValueError, RecursionError) as error:
            raise Refusal(400, f"The body is not JSON that can be read: {error}.") from None

    def _within_limit(self, size: int) -> None:
        if size > self.max_bytes:
            raise Refusal(413, f"The body is over {self.max_bytes // MIB} MiB. Send it in parts.")


def new_router(tag: str, *, max_bytes: int = MIB) -> APIRouter:
    """A router under /v1 whose requests are checked, and whose refusals are documented."""

    class CheckedRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def check_and_handle(given: Request) -> Response:
                request = _CheckedRequest(given.scope, given.receive)
                request.max_bytes = max_bytes
                _checked({**request.query_params, **request.path_params}, ())
                return await handle(request)

            return check_and_handle

    return APIRouter(
        prefix="/v1",
        tags=[tag],
        route_class=CheckedRoute,
        default_response_class=Json,
        strict_content_type=False,
        responses={
            "4XX": {"model": Fault, "description": "Refused"},
            "503": {"model": Fault, "description": "Not ready: try again after Retry-After"},
        },
    )


def _checked(value: Any, path: tuple[str | int, ...]) -> Any:
    """The value without its null fields, which mean "not given"."""
    if len(path) > MAX_DEPTH:
        raise Refusal(422, f"The body is nested over {MAX_DEPTH} deep.", field=dotted(path[:1]))
    if isinstance(value, str) and _NOT_TEXT.search(value):
        field = dotted(path)
        cause = "holds a NUL or half of a surrogate pair, which is not text"
        raise Refusal(422, f"{field or 'The body'} {cause}.", field=field)
    if isinstance(value, list):
        return [_checked(item, (*path, at)) for at, item in enumerate(value)]
    if isinstance(value, dict):
        return {
            _checked(name, path): _checked(item, (*path, name))
            for name, item in value.items()
            if item is not None
        }
    return value
