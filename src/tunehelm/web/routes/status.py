"""How the server and its library stand."""

from typing import Literal

from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from tunehelm.mixing.schema import Schema
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Caller
from tunehelm.web.routes.jobs import jobs_seen_by
from tunehelm.web.worker import Job

JOBS_SHOWN = 10
_OF_THE_CATALOGUE = {"tracks", "playable", "analyzed"}
_OF_HISTORIES = {"plays", "skips", "playlists", "listeners"}

router = new_router("status")


class Health(Schema):
    status: Literal["ok"] = "ok"


class Status(Schema):
    """A listener's token gets no counts of histories, since most are other people's."""

    tracks: int
    playable: int
    analyzed: int
    plays: int | None = None
    skips: int | None = None
    playlists: int | None = None
    listeners: int | None = None
    ready: bool  # whether a model can answer
    notes: list[str]
    jobs: list[Job]


@router.get("/health")
async def health() -> Health:
    """Answers while the server is up. It needs no token."""
    return Health()


@router.get("/status")
def status(call: Caller) -> Status:
    """What the library holds, and what the server is doing."""
    overview = call.serving.overview()
    shown = _OF_THE_CATALOGUE | _OF_HISTORIES if call.is_trusted else _OF_THE_CATALOGUE
    jobs = enumerate(jobs_seen_by(call))
    latest = [job for at, job in jobs if at < JOBS_SHOWN or not job.has_ended]
    return Status(
        **overview.model_dump(include=shown),
        ready=call.library.has_model(call.serving.settings.method),
        notes=overview.notes if call.is_trusted else [],
        jobs=[job.model_copy(update={"summary": None}) for job in latest],
    )


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(call: Caller) -> PlainTextResponse:
    """In Prometheus' text format."""
    text = call.serving.metrics_text()
    return PlainTextResponse(text, media_type=CONTENT_TYPE_LATEST)
