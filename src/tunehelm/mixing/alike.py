"""Which tracks a separation keeps apart. In doubt they are alike, since one then only waits."""

import weakref
from collections import defaultdict
from collections.abc import Callable
from functools import cache

import numpy as np

from tunehelm.catalog.arrays import Ints, Ragged, distinct
from tunehelm.catalog.names import people
from tunehelm.catalog.titles import is_artist, read_title
from tunehelm.catalog.tracks import Catalog
from tunehelm.mixing.lookup import containing

# From a track, to all those that are like it.
Alike = Callable[[int], Ints]

# Only the titles that hold one of these are read.
_GUEST_WORDS = (" feat", " ft ", " with ", " w ")
# By catalogue, and not saved with the model, since few mixes ask.
_known: dict[int, tuple[Ragged, Ragged]] = {}


def by_labels(of_track: Ragged, tracks: Ragged) -> Alike:
    return lambda track: tracks.take(of_track[track]).values


def by_song(catalog: Catalog) -> Alike:
    """A song's versions, and its artist's titles that differ only after a bracket or a dash."""
    songs, artists = catalog.songs, catalog.artists
    versions = Ragged.grouped(songs, np.arange(len(songs)), len(songs))

    @cache
    def songs_by_name(artist: int) -> dict[str, list[int]]:
        named = defaultdict[str, list[int]](list)
        for track in artists.tracks[artist] if is_artist(artists.names[artist]) else ():
            if not (title := read_title(catalog.titles[track])).is_blank:
                named[title.name].append(int(songs[track]))
        return named

    def alike(track: int) -> Ints:
        name = read_title(catalog.titles[track]).name
        others = [it for by in artists.of_track[track] for it in songs_by_name(by).get(name, ())]
        return versions.take(np.unique([songs[track], *others])).values

    return alike


def by_people(catalog: Catalog) -> Alike:
    """Its artists, and the guests that only its title names."""
    if id(catalog) not in _known:
        _known[id(catalog)] = _read_credits(catalog)
        weakref.finalize(catalog, _known.pop, id(catalog), None)
    return by_labels(*_known[id(catalog)])


def _read_credits(catalog: Catalog) -> tuple[Ragged, Ragged]:
    """The people of each track, and the tracks of each person."""
    names = [people(name) if is_artist(name) else () for name in catalog.artists.names]
    hosts = distinct(np.concatenate([containing(catalog.search_words, it) for it in _GUEST_WORDS]))
    names += [tuple(read_title(catalog.titles[track]).guests) for track in hosts]
    numbers: dict[str, int] = {}
    groups = Ragged.of([[numbers.setdefault(it, len(numbers)) for it in group] for group in names])
    artists = catalog.artists.of_track
    credited = groups.take(np.append(artists.values, len(catalog.artists) + np.arange(len(hosts))))
    tracks = np.append(artists.owners, hosts).repeat(credited.lengths)
    of_track = Ragged.grouped(tracks, credited.values, len(catalog))
    return of_track, of_track.inverted(len(numbers))
