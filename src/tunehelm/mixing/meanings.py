"""Decide what a seed that is not a track id stands for."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NoReturn, get_args

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.names import fold
from tunehelm.catalog.tracks import Catalog, Labels
from tunehelm.errors import InputError
from tunehelm.mixing import remote, search
from tunehelm.mixing.lookup import (
    SUGGESTIONS,
    closest,
    containing,
    did_you_mean,
    find_label,
    unknown_label,
)

Kind = Literal["artist", "genre", "playlist", "track"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_SEED_CHARACTERS = 4096  # the longest path on Linux

_PREFIX = re.compile(rf"({'|'.join(KINDS)})\s*:\s*(.+)", re.IGNORECASE | re.DOTALL)
_PATH = re.compile(r"[/\\]|\.\w{2,4}$")
_FILE = re.compile(r"\.(?!\d+$)\w{3,4}$")
_DIGITS = re.compile(r"\d+")
_TITLE_SUFFIX = re.compile(r" (?:[(\[]|[-–—] ).*")
_ID_SAMPLE = 50


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    name: str
    tracks: Ints
    # How much each track speaks for it: less than 1 where a genre is one tag among many.
    shares: Floats | float = 1.0


def interpret(data: Dataset, seed: str) -> tuple[Meaning, str | None]:
    """What the seed means, and a note if that took a guess."""
    catalog, text = data.catalog, seed.strip()
    if not text or len(text) > MAX_SEED_CHARACTERS:
        raise InputError(
            f"A seed has 1 to {MAX_SEED_CHARACTERS:,} characters, and one has {len(text):,}. "
            "Give a track id, a path or a name."
        )
    kinds = KINDS
    if prefixed := _PREFIX.fullmatch(text):
        kinds, text = tuple(kind for kind in KINDS if kind == prefixed[1].lower()), prefixed[2]
    if not remote.is_trusted():  # imported playlists are the owner's
        kinds = tuple(kind for kind in kinds if kind != "playlist")
        if not kinds:
            raise InputError("Only the owner may seed with a playlist. Give its tracks instead.")
    if "track" in kinds:
        row = catalog.ids.find(text)
        if row is None and _PATH.search(text):
            row = search.track_at(catalog, text)
        if row is not None:
            return _track(catalog, row), None
    if not prefixed and _is_shaped_like_an_id(catalog, text):
        _refuse_id(data, text, kinds)
    meanings = _named(data, text, kinds)
    if prefixed and len(meanings) == 1 and kinds != ("track",):
        return meanings[0], None
    chosen, *others = meanings or _described(data, text, kinds) or _refuse(data, text, kinds)
    note = f"Took {seed!r} as the {chosen.kind} {chosen.name}."
    if other := next((other.kind for other in others if other.kind != chosen.kind), None):
        note += f" For the {other}, write {f'{other}:{text}'!r}."
    return chosen, note


def _named(data: Dataset, text: str, kinds: tuple[Kind, ...]) -> list[Meaning]:
    """Everything whose whole name this is, the most played first."""
    catalog, sequences = data.catalog, data.sequences
    meanings = []
    if "artist" in kinds and (artist := find_label(catalog.artists, text)) is not None:
        meanings.append(_artist(catalog.artists, artist))
    if "genre" in kinds and (genre := find_label(catalog.genres, text)) is not None:
        meanings.append(_genre(catalog.genres, genre))
    if "playlist" in kinds:
        for row in search.playlists_called(sequences, text, thorough=len(kinds) == 1):
            if len(tracks := sequences.tracks[row]):
                meanings.append(Meaning("playlist", _playlist_name(data, row), tracks))
    if "track" in kinds and len(rows := search.tracks_titled(catalog, text)):
        meanings.append(_most_played(data, rows))
    return sorted(meanings, key=lambda it: -(data.occurrences[it.tracks] * it.shares).sum())


def _described(data: Dataset, text: str, kinds: tuple[Kind, ...]) -> list[Meaning]:
    """The best track that holds these words, or its artist if they are all of that name."""
    is_code = len(text.split()) == 1 and _DIGITS.search(text)
    if is_code or not {"track", "artist"} & set(kinds):
        return []
    if not len(rows := search.tracks_with(data, text)):
        return []
    track, artists = _most_played(data, rows), data.catalog.artists
    if "artist" in kinds:
        for artist in artists.of_track[track.tracks[0]]:
            if Counter(fold(text).split()) <= Counter(artists.keys[artist].split()):
                return [_artist(artists, artist)]
    return [track] if "track" in kinds else []


def _track(catalog: Catalog, row: int) -> Meaning:
    names = [", ".join(catalog.artists.names_of(row)), catalog.titles[row]]
    return Meaning("track", " - ".join(filter(None, names)), np.array([row]))


def _most_played(data: Dataset, rows: Ints) -> Meaning:
    catalog = data.catalog
    popularity = np.nan_to_num(catalog.number("popularity")[rows])
    order = np.lexsort((-popularity, -catalog.standing[rows], -data.occurrences[rows]))
    return _track(catalog, int(rows[order[0]]))


def _artist(artists: Labels, artist: int | np.integer) -> Meaning:
    return Meaning("artist", artists.names[artist], artists.tracks[artist])


def _genre(genres: Labels, genre: int) -> Meaning:
    tracks = genres.tracks[genre]
    tags = genres.of_track.take(tracks)
    places = np.flatnonzero(tags.values == genre) - tags.offsets[:-1] + 1
    return Meaning("genre", genres.names[genre], tracks, 2 / (places + tags.lengths))


def _playlist_name(data: Dataset, row: int) -> str:
    name, own_id = data.sequences.names[row], data.sequences.ids[row]
    return own_id if name in ("", own_id) else f"{name} ({own_id})"


def _is_shaped_like_an_id(catalog: Catalog, text: str) -> bool:
    """Whether this differs from some track ids only in its numbers, as t99 does from t1."""
    if not _DIGITS.search(text):
        return False
    sample = range(0, len(catalog), len(catalog) // _ID_SAMPLE + 1)
    shapes = {_DIGITS.sub("0", catalog.ids[row].casefold()) for row in sample}
    return _DIGITS.sub("0", text.casefold()) in shapes


def _refuse_id(data: Dataset, text: str, kinds: tuple[Kind, ...]) -> NoReturn:
    ids = [text.lower(), text.upper(), text.lstrip("0")]
    close = [other for other in ids if data.catalog.ids.find(other) is not None]
    close += [f"{meaning.kind}:{text}" for meaning in _named(data, text, kinds)]
    advice = did_you_mean(close, "Check the id, or give the artist and title.")
    raise InputError(f"No track has the id {text!r}. {advice}")


def _refuse(data: Dataset, text: str, kinds: tuple[Kind, ...]) -> NoReturn:
    catalog, key = data.catalog, fold(text)
    if kinds in (("artist",), ("genre",)):
        raise InputError(unknown_label(getattr(catalog, f"{kinds[0]}s"), kinds[0], text))
    if "track" in kinds and _FILE.search(text) and len(catalog.paths.utf8):
        if not remote.is_trusted():
            raise InputError(f"No track has the path {text!r}. Give its id or its name.")
        depth = len(search.path_parts(text))
        ends = (" ".join(search.path_parts(path.casefold())[-depth:]) for path in catalog.paths)
        paths = closest(" ".join(search.path_parts(text.casefold())), ends)
        advice = did_you_mean((catalog.paths[row] for _, row in paths), "Import it first.")
        raise InputError(f"No track has the path {text!r}. {advice}")
    if "track" in kinds and (folder := _folder_named(catalog, text)):
        raise InputError(
            f"The seed {text!r} is a folder. For a mix of what it holds, use --where "
            f"{shlex.quote(f'path~{folder}')}."
        )
    close = []
    if "artist" in kinds:
        for labels in (catalog.artists, catalog.genres):
            close += [(likeness, labels.names[row]) for likeness, row in closest(key, labels.keys)]
    if "playlist" in kinds:
        names = data.sequences.names.take(data.sequences.playlist_rows())
        close += [(likeness, names[row]) for likeness, row in closest(key, map(str.lower, names))]
    if "track" in kinds:
        close += _close_tracks(data, text)
    close.sort(key=lambda match: -match[0])
    advice = did_you_mean(list(dict.fromkeys(name for _, name in close))[:SUGGESTIONS])
    what = kinds[0] if len(kinds) == 1 else "track, artist, genre or playlist"
    raise InputError(f"No {what} matches the seed {text!r}. {advice}")


def _folder_named(catalog: Catalog, text: str) -> str | None:
    """What the paths in it hold, if this is the path of a folder of the library."""
    folder = f"/{'/'.join(search.path_parts(text))}/"
    is_folder = "/" in text and remote.is_trusted() and len(containing(catalog.paths, folder))
    return folder if is_folder else None


def _close_tracks(data: Dataset, text: str) -> Iterator[tuple[float, str]]:
    """By title, less a suffix such as " - 2011 Mix"; by all their names; and by id."""
    catalog, key, rows = data.catalog, fold(text), search.likely_tracks(data, text)
    titles = np.array(
        [_TITLE_SUFFIX.sub("", it).lower() for it in catalog.titles.take(rows)], object
    )
    distinct = list(dict.fromkeys(titles))
    for likeness, at in closest(key, distinct):
        yield likeness, _most_played(data, rows[titles == distinct[at]]).name
    for likeness, at in closest(key, catalog.search_words.take(rows)):
        yield likeness, _track(catalog, rows[at]).name
    for likeness, at in closest(text, catalog.ids.texts.take(rows)):
        yield likeness, catalog.ids[rows[at]]
