"""Audio and cover art, by track id. The id is in the query, since it may hold any character."""

from typing import Literal

from fastapi import Response
from fastapi.responses import FileResponse

from tunehelm.catalog.tracks import Catalog
from tunehelm.services.streaming import file_of
from tunehelm.sources.folders.covers import cover_of
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Caller
from tunehelm.web.faults import Refusal

_KEPT_BY_THE_BROWSER = {"Cache-Control": "private, max-age=3600"}

router = new_router("media")


@router.get(
    "/audio",
    response_class=Response,
    responses={
        200: {"content": {"audio/*": {}}},
        206: {"content": {"audio/*": {}}, "description": "The range that was asked for"},
    },
)
def audio(call: Caller, id: str, format: Literal["flac"] | None = None) -> Response:
    """The track alone, with ranges. What browsers cannot play is decoded to FLAC."""
    catalog = call.serving.catalog()
    row, listener = _row(catalog, id), call.listener(None)
    file, kind = call.serving.streams.of(catalog, row, listener, decode=format is not None)
    return FileResponse(file, media_type=kind, headers={"Cache-Control": "private, no-cache"})


@router.get(
    "/cover",
    response_class=Response,
    responses={200: {"content": {"image/*": {}}}, 204: {"description": "It has none"}},
)
def cover(call: Caller, id: str) -> Response:
    """The picture in the track's file, or else the one in its folder."""
    catalog = call.serving.catalog()
    file = file_of(catalog, _row(catalog, id))
    found = file and cover_of(str(file))
    if not found:
        return Response(status_code=204, headers=_KEPT_BY_THE_BROWSER)
    return Response(found.data, media_type=found.media_type, headers=_KEPT_BY_THE_BROWSER)


def _row(catalog: Catalog, id_: str) -> int:
    if (row := catalog.ids.find(id_)) is None:
        raise Refusal(404, f"No track has the id {id_[:200]!r}.", field="id")
    return row
