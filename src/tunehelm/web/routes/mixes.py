"""Mixes and rankings, in the schema of the CLI and Python, with lower limits."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from tunehelm.mixing import reordering, request
from tunehelm.mixing.presets import PRESETS
from tunehelm.mixing.schema import Schema
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Call, Caller
from tunehelm.web.faults import Refusal
from tunehelm.web.replies import Tracks, shown_mix

MAX_TRACKS = 1000
MAX_MINUTES = 3 * 24 * 60

Count = Annotated[int, Field(ge=1, le=MAX_TRACKS)]
Minutes = Annotated[float, Field(gt=0, le=MAX_MINUTES)]

router = new_router("mixes")


class MixRequest(request.MixRequest):
    length: Count | None = None
    minutes: Minutes | None = None


class SimilarRequest(request.SimilarRequest):
    length: Count | None = None
    minutes: Minutes | None = None


class NextRequest(request.NextRequest):
    top: Count = 10


class Preset(Schema):
    name: str
    summary: str
    steer: dict[str, float]


class Presets(Schema):
    presets: list[Preset]


class NamedTracks(Tracks):
    name: str


class Daily(Schema):
    mixes: list[NamedTracks]
    notes: list[str]


@router.get("/presets")
async def presets() -> Presets:
    """The named settings of the sliders."""
    return Presets(
        presets=[
            Preset(name=name, summary=it.summary, steer=it.sliders) for name, it in PRESETS.items()
        ]
    )


@router.post("/mix")
def mix(call: Caller, body: MixRequest) -> Tracks:
    """The tracks that follow the seeds, steered and within the rules."""
    return _answer(call, body)


@router.post("/next")
def rank_next(call: Caller, body: NextRequest) -> Tracks:
    """The likeliest next tracks, best first: no rules, no steering, repeats allowed."""
    return _answer(call, body)


@router.post("/similar")
def similar(call: Caller, body: SimilarRequest) -> Tracks:
    """The tracks that sound most like the seeds, nearest first."""
    return _answer(call, body)


@router.post("/reorder")
def reorder(call: Caller, body: reordering.ReorderRequest) -> Tracks:
    """The same tracks, in an order that flows."""
    if body.playlist is not None and not call.is_trusted:
        raise Refusal(403, "Only the owner may name a playlist. Give its tracks.", field="playlist")
    if len(body.tracks) > MAX_TRACKS:
        raise Refusal(422, f"tracks may hold {MAX_TRACKS} ids at most.", field="tracks")
    body = call.own(body)
    return shown_mix(call.serving.catalog(body.method), call.library.reorder(body))


@router.get("/daily")
def daily(call: Caller, query: Annotated[request.DailyRequest, Query()]) -> Daily:
    """The day's mixes, one for each side of the listener's taste."""
    query = call.own(query)
    catalog = call.serving.catalog(query.method)
    made = call.library.daily(**query.model_dump(exclude_unset=True))
    mixes = [NamedTracks(name=it.name, **dict(shown_mix(catalog, it))) for it in made.mixes]
    return Daily(mixes=mixes, notes=made.notes)


def _answer(call: Call, asked: request.Request) -> Tracks:
    asked = call.own(asked)
    return shown_mix(call.serving.catalog_for(asked), call.library.answer(asked))
