"""What a home holds."""

from pydantic import BaseModel

from tunehelm.store import Store
from tunehelm.store.totals import read_totals


class Status(BaseModel):
    tracks: int  # with names; placeholders are counted apart
    playable: int  # with a location, and not withdrawn
    analyzed: int = 0  # from their audio; acoustic columns in a table do not count
    plays: int  # listens that were not skips, and play counts
    skips: int
    playlists: int
    listeners: int
    placeholders: int


def library_status(store: Store) -> Status:
    with store.transaction() as connection:
        return Status(**read_totals(connection))
