"""The tracks that a listener never wants."""

import os
from collections.abc import Iterable

import numpy as np

from tunehelm.catalog.arrays import Bools
from tunehelm.catalog.lately import Ban
from tunehelm.catalog.tracks import Catalog
from tunehelm.mixing.lookup import containing, find_label


def banned(catalog: Catalog, bans: Iterable[Ban]) -> Bools:
    """A banned track takes the other versions of its song with it."""
    held, songs = np.zeros(len(catalog), bool), np.zeros(len(catalog), bool)
    for kind, name in bans:
        if kind == "track":
            if (track := catalog.ids.find(name)) is not None:
                songs[catalog.songs[track]] = True
        elif kind == "folder":
            held[containing(catalog.paths, name.rstrip(os.sep) + os.sep, at="start")] = True
        else:
            labels = catalog.artists if kind == "artist" else catalog.genres
            if (label := find_label(labels, name)) is not None:
                held[labels.tracks[label]] = True
    return held | songs.take(catalog.songs) if songs.any() else held
