"""Tracks and listens in."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import Query
from pydantic import Field

from tunehelm.mixing.schema import UserInput
from tunehelm.services.intake import ListenRecord, Taken, TrackRecord
from tunehelm.web.bodies import MIB, new_router
from tunehelm.web.callers import Caller, Listener, TrustedCaller
from tunehelm.web.faults import Refusal

MAX_RECORDS = 10_000
# Under the five seconds after which some clients give up.
TRACKS_WAIT_SECONDS = 4

Wait = Annotated[
    float, Query(ge=0, le=300, description="The most seconds to wait for mixes to use the change.")
]

router = new_router("intake", max_bytes=16 * MIB)


class NewTracks(UserInput):
    tracks: Annotated[list[TrackRecord], Field(max_length=MAX_RECORDS)]


class NewListens(UserInput):
    listens: Annotated[list[ListenRecord], Field(max_length=MAX_RECORDS)]


class Received(Taken):
    in_use: bool  # whether mixes are known to use it already; otherwise they will shortly


@router.post("/tracks")
def add_tracks(call: TrustedCaller, body: NewTracks, wait: Wait = TRACKS_WAIT_SECONDS) -> Received:
    """Add tracks, or update them by id: all of them, or after an error none."""
    folders = call.serving.music_folders()
    for at, track in enumerate(body.tracks):
        if track.path and not _lies_in(track.path, folders):
            raise Refusal(
                422,
                "A path must be absolute, and inside a folder that was imported or that the "
                "server was given with --music. Add that folder, or leave the path out.",
                field=f"tracks.{at}.path",
            )
    taken = call.library.add_tracks(body.tracks)
    return Received(counts=taken.counts, in_use=call.serving.catch_up(wait))


@router.post("/listens")
def add_listens(call: Caller, listener: Listener, body: NewListens, wait: Wait = 0) -> Received:
    """Add listens: all of them, or after an error none. One that is sent again counts once."""
    listens = [
        listen.model_copy(update={"listener": call.listener(listen.listener or listener)})
        for listen in body.listens
    ]
    taken = call.library.add_listens(listens)
    return Received(counts=taken.counts, in_use=call.serving.catch_up(wait))


def _lies_in(path: str, folders: Sequence[Path]) -> bool:
    """Both as it is written and with its links followed. A path elsewhere is never looked up."""
    written = Path(path)
    if ".." in written.parts or not any(written.is_relative_to(folder) for folder in folders):
        return False
    real = Path(os.path.realpath(written))
    return any(real.is_relative_to(folder.resolve()) for folder in folders)
