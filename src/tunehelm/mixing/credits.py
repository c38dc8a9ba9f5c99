"""Everyone who is heard on a track: its artists, and the guests that only its title names."""

import weakref

import numpy as np

from tunehelm.catalog.arrays import Ragged
from tunehelm.catalog.names import people
from tunehelm.catalog.titles import is_artist, read_title
from tunehelm.catalog.tracks import Catalog
from tunehelm.mixing.lookup import containing

# Only the titles that hold one of these are read.
_GUEST_WORDS = (" feat", " ft ", " with ", " w ")
# By catalogue, and not saved with the model, since few mixes ask.
_known: dict[int, tuple[Ragged, Ragged]] = {}


def credits_of(catalog: Catalog) -> tuple[Ragged, Ragged]:
    """The people of each track, and the tracks of each person."""
    if id(catalog) not in _known:
        _known[id(catalog)] = _read_credits(catalog)
        weakref.finalize(catalog, _known.pop, id(catalog), None)
    return _known[id(catalog)]


def _read_credits(catalog: Catalog) -> tuple[Ragged, Ragged]:
    names = [people(name) if is_artist(name) else () for name in catalog.artists.names]
    hosts = np.unique(np.concatenate([containing(catalog.search_words, it) for it in _GUEST_WORDS]))
    names += [tuple(read_title(catalog.titles[track]).guests) for track in hosts]
    numbers: dict[str, int] = {}
    groups = Ragged.of([[numbers.setdefault(it, len(numbers)) for it in group] for group in names])
    artists = catalog.artists.of_track
    credited = groups.take(np.append(artists.values, len(catalog.artists) + np.arange(len(hosts))))
    tracks = np.append(artists.owners, hosts).repeat(credited.lengths)
    of_track = Ragged.grouped(tracks, credited.values, len(catalog))
    return of_track, of_track.inverted(len(numbers))
