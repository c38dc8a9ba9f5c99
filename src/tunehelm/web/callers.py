"""Who is asking, and for whom they may act. A route takes one of these as a parameter."""

from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Query, Request
from pydantic import BaseModel

from tunehelm.catalog.dataset import OWNER
from tunehelm.library import Library
from tunehelm.services.tokens import Token, checked_name
from tunehelm.web.faults import Refusal
from tunehelm.web.serving import Serving

Asked = TypeVar("Asked", bound=BaseModel)


@dataclass(frozen=True)
class Call:
    token: Token
    serving: Serving

    @property
    def library(self) -> Library:
        return self.serving.library

    @property
    def is_trusted(self) -> bool:
        return self.token.role != "listener"

    def may_act_for(self, listener: str) -> bool:
        return self.is_trusted or listener == self.token.name

    def listener(self, named: str | None) -> str:
        """Whom the call is for. The refusal is the same whether or not that listener exists."""
        name = (named or "").strip()
        if self.is_trusted:
            return OWNER if name.casefold() in ("", OWNER) else checked_name(name)
        if name.casefold() not in ("", OWNER, self.token.name.casefold()):
            raise Refusal(403, "This token acts only for its own listener.", field="listener")
        return self.token.name

    def own(self, request: Asked) -> Asked:
        """The request for a listener whom this caller may act for, and with its method settled."""
        given = request.model_dump(include={"listener", "method"}, exclude_unset=True)
        settled = {
            "listener": self.listener(given.get("listener")),
            "method": given.get("method", self.serving.settings.method),
        }
        fields = type(request).model_fields
        return request.model_copy(update={k: v for k, v in settled.items() if k in fields})


# These are coroutines so that FastAPI does not hand each to a thread.
async def _any_call(request: Request) -> Call:
    return Call(request.scope["token"], request.app.state.serving)


async def _trusted_call(request: Request) -> Call:
    call = await _any_call(request)
    if not call.is_trusted:
        raise Refusal(403, "Only the owner's token or a service token may do this.")
    return call


async def _listener(
    request: Request,
    listener: Annotated[str | None, Query(description="By default, the token's own.")] = None,
) -> str:
    return (await _any_call(request)).listener(listener)


Caller = Annotated[Call, Depends(_any_call)]
TrustedCaller = Annotated[Call, Depends(_trusted_call)]
Listener = Annotated[str, Depends(_listener)]
