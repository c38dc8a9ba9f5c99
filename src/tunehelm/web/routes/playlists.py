"""A listener's saved playlists, and lists of tracks as files."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Response
from pydantic import Field

from tunehelm.catalog.tracks import Catalog
from tunehelm.errors import MissingDataError
from tunehelm.exports import render_playlist
from tunehelm.mixing.request import MAX_LENGTH, Mix, Pick
from tunehelm.mixing.schema import Schema, UserInput
from tunehelm.services.own_playlists import Heading
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Call, Caller, Listener
from tunehelm.web.faults import Refusal
from tunehelm.web.replies import Track, picks_at, shown

Format = Literal["m3u8", "pls", "xspf", "jspf", "csv", "json", "txt"]
_MEDIA_TYPES: dict[Format, str] = {
    "m3u8": "audio/x-mpegurl",
    "pls": "audio/x-scpls",
    "xspf": "application/xspf+xml",
    "jspf": "application/json",
    "csv": "text/csv",
    "json": "application/json",
    "txt": "text/plain",
}
_A_FILE: dict[int | str, dict[str, Any]] = {
    200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}
}
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]')

router = new_router("playlists")


class NewPlaylist(UserInput):
    name: Annotated[str, Field(min_length=1, max_length=200)]
    tracks: Annotated[list[str], Field(max_length=MAX_LENGTH)]  # by id


class Export(NewPlaylist):
    format: Format = "m3u8"


class Playlist(Heading):
    tracks: list[Track]


class Playlists(Schema):
    playlists: list[Heading]


@router.get("/playlists")
def list_playlists(call: Caller, listener: Listener) -> Playlists:
    """The listener's saved playlists, the latest first."""
    return Playlists(playlists=call.library.own_playlists(listener).list())


@router.post("/playlists", status_code=201)
def save_playlist(call: Caller, listener: Listener, body: NewPlaylist) -> Playlist:
    """Save a playlist. It is private, and no model learns from it."""
    catalog = call.serving.catalog()
    heading = call.library.own_playlists(listener).save(body.name, body.tracks)
    return _playlist(catalog, heading, body.tracks)


@router.get("/playlists/{id}")
def read_playlist(call: Caller, listener: Listener, id: str) -> Playlist:
    """A saved playlist, with its tracks."""
    heading, tracks = call.library.own_playlists(listener).read(id)
    return _playlist(call.serving.catalog(), heading, tracks)


@router.put("/playlists/{id}")
def replace_playlist(call: Caller, listener: Listener, id: str, body: NewPlaylist) -> Playlist:
    """Give a saved playlist a new name and new tracks."""
    heading = call.library.own_playlists(listener).save(body.name, body.tracks, replacing=id)
    return _playlist(call.serving.catalog(), heading, body.tracks)


@router.delete("/playlists/{id}", status_code=204)
def delete_playlist(call: Caller, listener: Listener, id: str) -> None:
    """Delete a saved playlist."""
    call.library.own_playlists(listener).delete(id)


@router.get("/playlists/{id}/download", response_class=Response, responses=_A_FILE)
def download_playlist(
    call: Caller, listener: Listener, id: str, format: Format = "m3u8"
) -> Response:
    """A saved playlist as a file."""
    heading, tracks = call.library.own_playlists(listener).read(id)
    return _download(call, heading.name, _picks(call.serving.catalog(), tracks), format)


@router.post("/export", response_class=Response, responses=_A_FILE)
def export(call: Caller, body: Export) -> Response:
    """Any tracks as a playlist file, without saving them."""
    catalog = call.serving.catalog()
    for at, track in enumerate(body.tracks):
        if catalog.ids.find(track) is None:
            raise Refusal(422, f"No track has the id {track[:200]!r}.", field=f"tracks.{at}")
    return _download(call, body.name, _picks(catalog, body.tracks), body.format)


def _picks(catalog: Catalog, ids: Sequence[str]) -> list[Pick]:
    # A track that was imported a moment ago is not in the model yet.
    return picks_at(catalog, (row for row in map(catalog.ids.find, ids) if row is not None))


def _playlist(catalog: Catalog, heading: Heading, ids: Sequence[str]) -> Playlist:
    return Playlist(**dict(heading), tracks=[shown(catalog, pick) for pick in _picks(catalog, ids)])


def _download(call: Call, name: str, picks: list[Pick], format_: Format) -> Response:
    if not picks:
        raise MissingDataError("This playlist has no tracks to write. Add some first.")
    if not call.is_trusted:
        folders = call.serving.music_folders()
        picks = [pick.model_copy(update={"path": _below(pick.path, folders)}) for pick in picks]
    content, _ = render_playlist(Mix(tracks=picks), Path(f"playlist.{format_}"), name)
    file_name = quote(f"{_NOT_IN_FILE_NAMES.sub('_', name)}.{format_}")
    disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{file_name}"}
    return Response(content, headers=disposition, media_type=_MEDIA_TYPES[format_])


def _below(path: str | None, folders: Sequence[Path]) -> str | None:
    """The path within its music folder: right for a copy of that, and silent on the server."""
    if path is None:
        return None
    file = Path(path.replace("\\", "/"))
    folder = next((folder for folder in folders if file.is_relative_to(folder)), file.parent)
    return file.relative_to(folder).as_posix()
