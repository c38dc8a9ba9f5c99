"""What a home holds."""

from pydantic import BaseModel

from tunehelm.store import Store
from tunehelm.store.totals import read_listener_totals, read_totals


class Status(BaseModel):
    tracks: int  # with names; placeholders are counted apart
    playable: int  # as a file or on a server
    unavailable: int  # withdrawn, or with its file missing
    analyzed: int  # from their audio; acoustic columns in a table do not count
    plays: int  # listens that were not skips, and play counts
    playable_plays: int  # those of them that reach a playable track
    skips: int
    playlists: int
    listeners: int
    placeholders: int
    doubtful: int  # matches that `tunehelm matches` asks about


def library_status(store: Store) -> Status:
    with store.transaction() as connection:
        return Status(**read_totals(connection))


def history_match(store: Store) -> tuple[int, int]:
    """How many plays there are, and how many of them reach a playable track."""
    with store.transaction() as connection:
        _, plays, _, playable_plays = read_listener_totals(connection).sum(axis=0)
    return int(plays), int(playable_plays)
