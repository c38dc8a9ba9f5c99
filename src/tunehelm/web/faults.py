"""Every refusal as one shape of JSON: the cause, and the field at fault where there is one."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from tunehelm.errors import InputError, MissingDataError, NotReadyError
from tunehelm.mixing.radio_schema import UnknownRadioError
from tunehelm.mixing.schema import FieldError, path_of
from tunehelm.services.instant_mixes import UnknownItemError
from tunehelm.services.own_playlists import UnknownPlaylistError
from tunehelm.services.saved_mixes import UnknownMixError
from tunehelm.services.streaming import UnplayableError
from tunehelm.store.store import StoreError
from tunehelm.web.replies import Json

log = logging.getLogger(__name__)

_STATUS_OF = {
    UnknownRadioError: 404,
    UnknownPlaylistError: 404,
    UnknownMixError: 404,
    UnknownItemError: 404,
    UnplayableError: 404,
    MissingDataError: 409,
    InputError: 422,
}


class Fault(BaseModel):
    detail: str
    field: str | None = None  # such as "steer.popular" or "listens.3.time"


class Refusal(HTTPException):
    def __init__(
        self, status: int, detail: str, *, field: str | None = None, retry_after: int | None = None
    ) -> None:
        headers = {"Retry-After": str(retry_after)} if retry_after else {}
        if status == 401:
            headers["WWW-Authenticate"] = "Bearer"
        super().__init__(status, detail, headers)
        self.field = field


def dotted(path: Iterable[str | int]) -> str | None:
    return ".".join(map(str, path)) or None


def reply_to(error: HTTPException) -> Json:
    field = error.field if isinstance(error, Refusal) else None
    return _fault(error.status_code, error.detail, field, error.headers)


def store_failure(error: Exception) -> Json:
    """The cause is for the owner, in the server's log."""
    log.error("%s", error)
    return reply_to(Refusal(503, "The store cannot be used just now.", retry_after=5))


def explain_errors(app: FastAPI, home: str) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Json:
        return reply_to(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Json:
        fault = error.errors()[0]
        place, *path = path_of(fault)
        return _fault(422, _cause(fault, dotted(path) or f"The {place}"), dotted(path))

    @app.exception_handler(InputError)
    async def bad_input(request: Request, error: InputError) -> Json:
        if isinstance(error, StoreError):
            return store_failure(error)
        if isinstance(error, NotReadyError):
            return reply_to(Refusal(503, str(error), retry_after=5))
        status = next(code for kind, code in _STATUS_OF.items() if isinstance(error, kind))
        field = dotted(error.path) if isinstance(error, FieldError) else None
        return _fault(status, str(error).replace(home, "the server's home"), field)


def _cause(fault: Mapping[str, Any], subject: str) -> str:
    match fault["type"]:
        case "value_error":  # already in words
            return str(fault["ctx"]["error"])
        case "missing":
            return f"{subject} is missing."
        case "model_attributes_type" | "model_type":
            return f"{subject} must be a JSON object."
    return f"{subject} is wrong. {fault['msg']}."


def _fault(
    status: int, detail: str, field: str | None, headers: Mapping[str, str] | None = None
) -> Json:
    return Json({"detail": detail, "field": field}, status, headers)
