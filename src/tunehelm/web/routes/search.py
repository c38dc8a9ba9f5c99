"""Search as you type."""

from typing import Annotated

from fastapi import Query

from tunehelm.catalog.tracks import Labels
from tunehelm.mixing.schema import Schema
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Caller
from tunehelm.web.replies import Track, picks_at, shown

router = new_router("search")


class Label(Schema):
    name: str
    seed: str  # what to give as a seed
    tracks: int


class Found(Schema):
    tracks: list[Track]
    artists: list[Label]
    genres: list[Label]


@router.get("/search")
def search(
    call: Caller,
    q: Annotated[str, Query(max_length=500)] = "",
    limit: Annotated[int, Query(ge=1, le=100, description="Of each kind.")] = 8,
) -> Found:
    """Names in which each word of `q` starts a word. With no `q`, the best known."""
    suggestions = call.serving.suggestions()
    catalog = suggestions.data.catalog

    def label(kind: str, labels: Labels, row: int) -> Label:
        count = suggestions.tracks.shown[labels.tracks[row]].sum()
        return Label(name=labels.names[row], seed=f"{kind}:{labels.names[row]}", tracks=int(count))

    picks = picks_at(catalog, suggestions.find_tracks(q, limit))
    return Found(
        tracks=[shown(catalog, pick) for pick in picks],
        artists=[label("artist", catalog.artists, it) for it in suggestions.artists.find(q, limit)],
        genres=[label("genre", catalog.genres, it) for it in suggestions.genres.find(q, limit)],
    )
