"""Cutting plays into sessions, and telling which of them are in an order that someone chose."""

from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints, run_starts
from tunehelm.catalog.listens import History
from tunehelm.catalog.mentions import DISC_STEP

# A longer time from one start to the next ends a session, unless the track filled it.
SESSION_GAP_SECONDS = 30 * 60
_PAUSE_SECONDS = 10 * 60
# So many tracks in a row are an album left to play. Without track numbers it takes one more.
ALBUM_RUN = 3
# A track or two may have been skipped.
_LONGEST_STEP = 3


class Albums(NamedTuple):
    """Where each mention lies, by mention id. 0 is unknown."""

    numbers: Ints
    places: Ints


class Sessions(NamedTuple):
    listeners: Ints
    ordered: Bools
    lengths: Ints
    tracks: Ints  # of all the sessions, end to end
    times: Ints


def cut_sessions(plays: History, albums: Albums) -> Sessions:
    """A shuffle, or an album in order, is a session of its own that gives no transitions."""
    opens = run_starts(plays.listeners, plays.shuffled)
    longest_gaps = np.maximum(SESSION_GAP_SECONDS, plays.seconds[:-1] + _PAUSE_SECONDS)
    opens[1:] |= np.diff(plays.times) > longest_gaps
    album_run = _album_runs(plays, albums, opens | plays.shuffled)
    starts = np.flatnonzero(opens | run_starts(album_run))
    ordered = ~plays.shuffled[starts] & (album_run[starts] == 0)
    lengths = np.diff(starts, append=len(plays.times))
    return Sessions(plays.listeners[starts], ordered, lengths, plays.tracks, plays.times)


def _album_runs(plays: History, albums: Albums, breaks: Bools) -> Ints:
    """A number for each run through an album, and 0 for the plays outside them."""
    album, place = albums.numbers[plays.mentions], albums.places[plays.mentions]
    steps, numbered = np.diff(place), (place[1:] > 0) & (place[:-1] > 0)
    next_disc = (place[1:] % DISC_STEP == 1) & (place[1:] // DISC_STEP > place[:-1] // DISC_STEP)
    onward = np.where(numbered, (steps > 0) & (steps <= _LONGEST_STEP) | next_disc, True)
    opens = breaks | run_starts(album) | (album == 0)
    opens[1:] |= ~onward | (plays.songs[1:] == plays.songs[:-1])
    runs = opens.cumsum()
    unnumbered = np.bincount(runs, place == 0) > 0
    return np.where((np.bincount(runs) >= ALBUM_RUN + unnumbered)[runs], runs, 0)
