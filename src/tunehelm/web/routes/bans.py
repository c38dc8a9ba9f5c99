"""A listener's lasting bans."""

from typing import Annotated

from fastapi import Query

from tunehelm.catalog.lately import BanKind
from tunehelm.mixing.request import Words
from tunehelm.mixing.schema import Schema, UserInput
from tunehelm.services.bans import BanEntry
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Caller, Listener

router = new_router("bans")


class NewBan(UserInput):
    kind: BanKind
    name: Words  # a track's id, or the name of an artist, a genre or a folder


class Bans(Schema):
    bans: list[BanEntry]


@router.get("/bans")
def list_bans(call: Caller, listener: Listener) -> Bans:
    """What is kept out of the listener's mixes. A listener's token is shown no folders."""
    call.serving.data()
    bans = call.library.bans(listener=listener)
    return Bans(bans=[ban for ban in bans if call.is_trusted or ban.kind != "folder"])


@router.post("/bans", status_code=201)
def ban(call: Caller, listener: Listener, body: NewBan) -> BanEntry:
    """Keep a track, an artist, a genre or a folder out, from the next track on."""
    call.serving.data()
    return call.library.ban(body.kind, body.name, listener=listener)


@router.delete("/bans", status_code=204)
def unban(
    call: Caller, listener: Listener, kind: BanKind, name: Annotated[str, Query(max_length=4096)]
) -> None:
    """Lift a ban."""
    call.serving.data()
    call.library.unban(kind, name, listener=listener)
