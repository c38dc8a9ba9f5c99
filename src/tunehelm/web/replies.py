"""Results as they leave the server."""

import json
from collections.abc import Iterable
from typing import Any

from fastapi.responses import JSONResponse

from tunehelm.catalog.tracks import Catalog
from tunehelm.mixing import remote
from tunehelm.mixing.day_schema import Stamp
from tunehelm.mixing.picks import describe
from tunehelm.mixing.request import Mix, Pick
from tunehelm.mixing.schema import Schema
from tunehelm.services.streaming import is_playable

_WHERE_IT_LIES = dict.fromkeys(("path", "start_ms", "end_ms"))


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # Escaped, since a file name that is not UTF-8 holds lone surrogates.
        return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


class Track(Pick):
    """A listener's token gets no `path`."""

    playable: bool  # through /v1/audio


class Tracks(Schema):
    tracks: list[Track]
    notes: list[str]
    ends_at: Stamp | None = None


def shown(catalog: Catalog, pick: Pick) -> Track:
    row = catalog.ids.find(pick.id)
    fields = vars(pick) if remote.is_trusted() else vars(pick) | _WHERE_IT_LIES
    return Track.model_construct(**fields, playable=row is not None and is_playable(catalog, row))


def shown_mix(catalog: Catalog, mix: Mix) -> Tracks:
    tracks = [shown(catalog, pick) for pick in mix.tracks]
    return Tracks(tracks=tracks, notes=mix.notes, ends_at=mix.ends_at)


def picks_at(catalog: Catalog, rows: Iterable[int]) -> list[Pick]:
    """Tracks that no model chose, and so with no score or reason."""
    return [describe(catalog, row, 0, "") for row in rows]
