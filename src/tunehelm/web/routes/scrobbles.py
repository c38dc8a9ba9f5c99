"""As much of ListenBrainz's API as scrobblers use. `Dialect` words the refusals."""

import json
from typing import Annotated, Any

from fastapi import Depends, Query, Request

from tunehelm.catalog.mentions import Mention
from tunehelm.services.scrobbles import BusyError
from tunehelm.web.bodies import MIB
from tunehelm.web.callers import Call, Caller
from tunehelm.web.dialect import ROOT, foreign_router
from tunehelm.web.faults import Refusal

# ListenBrainz's own limits: a thousand listens of 10 KiB each.
MOST_LISTENS, MOST_BYTES = 1000, 10 * MIB
_LATEST = 2**40
_OK = {"status": "ok"}

Reply = dict[str, Any]
Time = Annotated[int, Query(ge=0, le=_LATEST)]


async def _listeners_call(call: Caller) -> Call:
    if call.token.role == "service":
        raise Refusal(403, "A scrobbler needs a listener's token: tunehelm token NAME")
    return call


async def _document(request: Request) -> dict[str, Any]:
    """Read without the usual checks of text, which would refuse a batch for one title."""
    try:
        document = json.loads((await request.body()).decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"The body is not JSON that can be read: {error}.") from None
    if not isinstance(document, dict):
        raise Refusal(400, "The body must be a JSON object.")
    return document


Scrobbling = Annotated[Call, Depends(_listeners_call)]
Document = Annotated[dict[str, Any], Depends(_document)]

router = foreign_router(ROOT, MOST_BYTES)


@router.get("/validate-token")
async def validate_token(call: Scrobbling) -> Reply:
    return {"code": 200, "message": "Token valid.", "valid": True, "user_name": call.token.name}


@router.post("/submit-listens")
def submit_listens(call: Scrobbling, document: Document) -> Reply:
    kind, listens = document.get("listen_type"), document.get("payload")
    if kind not in ("single", "import", "playing_now"):
        raise Refusal(400, "listen_type must be single, import or playing_now.")
    if not (isinstance(listens, list) and 0 < len(listens) <= MOST_LISTENS):
        raise Refusal(400, f"payload must be a list of 1 to {MOST_LISTENS} listens.")
    receiver, token = call.serving.receiver, call.token
    try:
        if kind == "playing_now":
            receiver.announce(token.name, token.id, listens[-1])
        elif left_out := receiver.submit(token.name, token.id, listens):
            return {**_OK, "left_out": left_out}
    except BusyError as error:
        raise Refusal(503, str(error), retry_after=5) from None
    return _OK


@router.post("/feedback/recording-feedback")
def give_feedback(call: Scrobbling, document: Document) -> Reply:
    score, mbid = document.get("score"), document.get("recording_mbid")
    if score not in (-1, 0, 1) or not isinstance(mbid, str):
        raise Refusal(400, "Give a recording_mbid, and a score of -1, 0 or 1.")
    call.serving.receiver.rate(call.token.name, mbid, score)
    return _OK


# The name in these paths is whatever was typed into the scrobbler. The token decides.
@router.get("/user/{name:path}/listens")
def list_listens(
    call: Scrobbling, min_ts: Time | None = None, max_ts: Time = _LATEST, count: Time = 25
) -> Reply:
    heard = call.serving.receiver.listens(call.token.name, min_ts, max_ts, min(count, MOST_LISTENS))
    return _payload(call, [{"listened_at": time, **_listen(song)} for time, song in heard])


@router.get("/user/{name:path}/playing-now")
def playing_now(call: Scrobbling) -> Reply:
    song = call.serving.receiver.playing(call.token.name)
    return _payload(call, [{"playing_now": True, **_listen(song)}] if song else [])


@router.get("/feedback/user/{name:path}/get-feedback")
@router.get("/user/{name:path}/playlists/createdfor")
async def list_nothing(call: Scrobbling) -> Reply:
    """Jellyfin's plug-in asks for loves and playlists to copy. Neither is offered this way."""
    totals = dict.fromkeys(("count", "offset", "total_count", "playlist_count"), 0)
    return {"feedback": [], "playlists": [], **totals}


def _payload(call: Call, listens: list[Reply]) -> Reply:
    return {"payload": {"count": len(listens), "user_id": call.token.name, "listens": listens}}


def _listen(song: Mention) -> Reply:
    info = {"recording_mbid": song.codes.mbid, "duration_ms": song.length_ms}
    metadata = {
        "artist_name": ", ".join(song.artists),
        "track_name": song.title,
        "release_name": song.album,
        "additional_info": {name: value for name, value in info.items() if value},
    }
    return {"track_metadata": metadata}
