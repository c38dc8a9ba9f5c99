"""Signing a browser in and out. Audio and image elements can send a cookie, but no header."""

from fastapi import Request, Response

from tunehelm.mixing.schema import Schema
from tunehelm.services.tokens import Role
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Caller
from tunehelm.web.gate import secret_of

# The longest that browsers keep a cookie.
COOKIE_SECONDS = 400 * 86_400

router = new_router("account")


class Me(Schema):
    listener: str
    role: Role


@router.get("/me")
async def me(call: Caller) -> Me:
    """Whom the token acts for when a request names no listener."""
    return Me(listener=call.listener(None), role=call.token.role)


@router.post("/signin")
def sign_in(call: Caller, request: Request, response: Response) -> Me:
    """Set a cookie that stands for the token of this request."""
    secret = secret_of(request, call.serving.cookie) or ""
    if call.token.kind == "link":
        secret = call.library.tokens.for_browser(call.token).secret
    _set_cookie(call.serving.cookie, secret, COOKIE_SECONDS, request, response)
    return Me(listener=call.listener(None), role=call.token.role)


@router.post("/signout", status_code=204)
def sign_out(call: Caller, request: Request, response: Response) -> None:
    """Clear the cookie. A token that was made for this browser is revoked."""
    if call.token.kind == "browser":
        call.library.tokens.revoke(call.token.id)
    _set_cookie(call.serving.cookie, "", 0, request, response)


def _set_cookie(name: str, secret: str, seconds: int, request: Request, response: Response) -> None:
    response.set_cookie(
        name,
        secret,
        seconds,
        path=None,  # the browser then takes this route's folder, under whatever sub-path it sees
        secure=request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="strict",
    )
