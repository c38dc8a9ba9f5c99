"""Radio sessions, and feedback inside and outside them."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import Query

from tunehelm.mixing.method import Outcome
from tunehelm.mixing.radio_schema import (
    MOST_UPCOMING,
    Feedback,
    Key,
    RadioRequest,
    RadioSummary,
    UnknownRadioError,
)
from tunehelm.mixing.request import Pick, Steer
from tunehelm.mixing.schema import Schema, UserInput
from tunehelm.services.radio import Radio
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Call, Caller, Listener
from tunehelm.web.replies import Json, Track, shown

Upcoming = Annotated[
    int, Query(ge=0, le=MOST_UPCOMING, description="How many planned tracks to list in `queue`.")
]

router = new_router("radio")


class RadioFeedback(Feedback):
    # A file that would not play is passed over, and counts as no skip.
    outcome: Outcome | Literal["unplayable"]  # type: ignore[assignment]
    advance: bool = False  # also move on to the next track


class Advance(UserInput):
    key: Key | None = None


class Steering(UserInput):
    steer: Steer


class Playing(Schema):
    id: str
    current: Track | None
    queue: list[Track]  # what follows if nothing is skipped


class Session(Playing, RadioSummary):
    steer: Steer
    notes: list[str]


class Sessions(Schema):
    radios: list[RadioSummary]


@router.post("/radio", status_code=201)
def start_radio(call: Caller, body: RadioRequest, upcoming: Upcoming = 0) -> Session:
    """Start a radio. `current` is its first track."""
    body = call.own(body)
    call.serving.catalog_for(body)
    radio = call.library.start_radio(body)
    radio.next()
    return _session(call, radio, upcoming)


@router.get("/radio")
def list_radios(call: Caller, listener: Listener) -> Sessions:
    """The listener's radios, the latest used first."""
    return Sessions(radios=call.library.radios(listener))


@router.get("/radio/{id}")
def read_radio(call: Caller, id: str, upcoming: Upcoming = 0) -> Session:
    """Where a radio stands. It survives a restart of the server."""
    return _session(call, _own_radio(call, id), upcoming)


@router.patch("/radio/{id}")
def steer_radio(call: Caller, id: str, body: Steering, upcoming: Upcoming = 0) -> Session:
    """Move the sliders that are given, and leave the rest."""
    radio = _own_radio(call, id)
    radio.steer(body.steer)
    return _session(call, radio, upcoming)


@router.delete("/radio/{id}", status_code=204)
def end_radio(call: Caller, id: str) -> None:
    """End a radio. Its listens and ratings stay."""
    _own_radio(call, id).end()


@router.post("/radio/{id}/next", response_model=Playing)
def advance_radio(
    call: Caller, id: str, body: Advance | None = None, upcoming: Upcoming = 0
) -> Json:
    """Move on with no feedback. A call with the same `key` gives the same track."""
    radio = _own_radio(call, id)
    return _quickly(_playing(call, radio, radio.next(key=body.key if body else None), upcoming))


@router.post("/radio/{id}/feedback", response_model=Playing)
def radio_feedback(call: Caller, id: str, body: RadioFeedback, upcoming: Upcoming = 0) -> Json:
    """Say how a track went. It is stored before the reply, and once for each `key`."""
    radio, current = _own_radio(call, id), None
    if body.outcome == "unplayable":
        radio.pass_over(body.track_id)
        current = radio.next(key=body.key) if body.advance else None
    elif body.advance:
        current = radio.step(body)
    else:
        radio.feedback(body.track_id, body.outcome, ms_played=body.ms_played, key=body.key)
    call.serving.metrics.feedback.labels(body.outcome).inc()
    return _quickly(_playing(call, radio, current or radio.state().playing, upcoming))


@router.post("/feedback", status_code=204)
def feedback(call: Caller, listener: Listener, body: Feedback) -> None:
    """Say how a track went outside any radio. The next mix knows of it."""
    call.serving.data()
    call.library.feedback(body, listener)
    call.serving.metrics.feedback.labels(body.outcome).inc()


def _own_radio(call: Call, id_: str) -> Radio:
    """Another listener's radio is refused just as one that does not exist."""
    with suppress(UnknownRadioError):
        radio = call.library.resume_radio(id_)
        if call.may_act_for(radio.listener):
            return radio
    raise UnknownRadioError("You have no radio with this id. Start a new one.")


def _playing(call: Call, radio: Radio, current: Pick | None, upcoming: int) -> Playing:
    catalog = call.serving.catalog()
    queue = [shown(catalog, pick) for pick in radio.upcoming(upcoming)] if upcoming else []
    return Playing(id=radio.id, current=shown(catalog, current) if current else None, queue=queue)


def _session(call: Call, radio: Radio, upcoming: int) -> Session:
    state = dict(radio.state())
    return Session(**state | dict(_playing(call, radio, state.pop("playing"), upcoming)))


def _quickly(reply: Playing) -> Json:
    """Given a model, FastAPI would validate it again, in another turn of the thread pool."""
    return Json(reply.model_dump())
