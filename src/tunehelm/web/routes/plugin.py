"""What Navidrome's AudioMuse-AI plug-in asks for, so that an app's instant mix comes from here."""

from typing import Annotated, Any

from fastapi import Depends, Query

from tunehelm.mixing.request import MixRequest
from tunehelm.services.instant_mixes import InstantMixes, Song
from tunehelm.web.callers import Caller
from tunehelm.web.dialect import foreign_router

MOST_SONGS, USUAL_SONGS = 500, 50

Id = Annotated[str, Query(min_length=1, max_length=1000)]
Reply = dict[str, Any]

router = foreign_router("/api")


def _mixes(call: Caller, server: Id = "subsonic") -> InstantMixes:
    """server: the plug-in's "Server Name", which here names a connection."""
    request = call.own(MixRequest(player=server))
    call.serving.data(request.method)
    return call.library.instant_mixes(request)


Mixes = Annotated[InstantMixes, Depends(_mixes)]


@router.get("/similar_tracks")
def similar_tracks(mixes: Mixes, item_id: Id, n: int = 0) -> list[Reply]:
    return _songs(mixes.after(item_id, _length(n)))


@router.get("/find_path")
def find_path(mixes: Mixes, start_song_id: Id, end_song_id: Id, count: int = 0) -> Reply:
    """The path holds both its ends. Navidrome finds a song by its id alone."""
    onward = mixes.after(start_song_id, max(_length(count) - 1, 1), end_song_id)
    return {"path": [{"item_id": start_song_id}, *_songs(onward)]}


@router.get("/similar_artists")
def similar_artists(mixes: Mixes, artist: Id, n: int = 0) -> list[Reply]:
    """For an artist's radio, the plug-in deals in turn from each list, and drops repeats."""
    own, others = mixes.around_artist(artist)
    return [
        {
            "artist": name,
            "component_matches": [
                {
                    "artist1_representative_songs": _songs(own),
                    "artist2_representative_songs": _songs(songs),
                }
            ],
        }
        for name, songs in list(others.items())[: _length(n)]
    ]


def _length(asked: int) -> int:
    return min(asked, MOST_SONGS) if asked > 0 else USUAL_SONGS


def _songs(songs: list[Song]) -> list[Reply]:
    """With no `distance`, which the plug-in then reports as unknown: these are mixes."""
    return [
        {"item_id": item, "title": it.title, "author": ", ".join(it.artists), "album": it.album}
        for item, it in songs
    ]
