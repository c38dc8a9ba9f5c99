"""A small simulated library, as the plain tables that a user would import.

Every name is invented. Each genre has a sound, and each artist an era and a level of fame.
Playlists keep to one genre and favour popular tracks that sound like the track before.
"""

import csv
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.dataset import OWNER
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.model.rewards import standardised, unit_length

Row = dict[str, Any]

# Each genre's usual value of each acoustic column. Tempo is a share of 200 beats a minute.
GENRES = {
    "folk": (0.45, 0.30, 0.10, 0.80, 0.45, 0.15, 0.20, 0.50),
    "rock": (0.45, 0.80, 0.15, 0.15, 0.50, 0.15, 0.35, 0.66),
    "electronic": (0.75, 0.75, 0.15, 0.10, 0.45, 0.70, 0.15, 0.63),
    "soul": (0.70, 0.50, 0.25, 0.40, 0.70, 0.10, 0.25, 0.52),
}
ARTISTS_PER_GENRE, ALBUMS_PER_ARTIST, TRACKS_PER_ALBUM = 14, 2, 4
PLAYLISTS, SESSIONS, LIST_LENGTH = 300, 40, 14
FIRST_LISTEN = 1_735_754_400  # 2025-01-01 18:00 UTC

_ARTIST_WORDS = (
    "Tepid Woolly Minor Oblong Damp Polite Spare Upper",
    "Ladles Newts Turnips Gaskets Quorum Mittens Abacus",
)
_TITLE_WORDS = (
    "Amber Paper Hollow Winter Silver Quiet Copper Distant Open Narrow Salt Morning Velvet Idle "
    "Northern Glass Slow Borrowed Late Painted Little Second",
    "Harbour Lantern Orchard Signal Meadow Ferry Window Compass Garden Letter Rooftop River "
    "Engine Postcard Tide Station Ember Valley Mirror Avenue Kite Bridge",
)


def write_library(folder: Path, rng: np.random.Generator) -> list[Path]:
    tracks = list(_tracks(rng))
    lists = [
        [tracks[row]["track_id"] for row in rows]
        for rows in _walks(tracks, PLAYLISTS + SESSIONS, rng)
    ]
    playlists = [
        {"playlist_id": f"simulated-{number}", "track_id": track}
        for number, ids in enumerate(lists[:PLAYLISTS])
        for track in ids
    ]
    listens = [
        {"listener": OWNER, "track_id": track, "time": FIRST_LISTEN + day * 86_400 + place * 240}
        for day, ids in enumerate(lists[PLAYLISTS:])
        for place, track in enumerate(ids)
    ]
    tables = {"tracks": tracks, "playlists": playlists, "listens": listens}
    return [_write(folder / f"simulated-{kind}.csv", rows) for kind, rows in tables.items()]


def _tracks(rng: np.random.Generator) -> Iterator[Row]:
    artists, titles = _names(_ARTIST_WORDS, rng), _names(_TITLE_WORDS, rng)
    for (genre, usual), _ in product(GENRES.items(), range(ARTISTS_PER_GENRE)):
        artist, debut, fame = next(artists), rng.integers(1970, 2020), rng.normal(50, 15)
        style = rng.normal(usual, 0.08)
        for album in range(ALBUMS_PER_ARTIST):
            year = debut + album * rng.integers(1, 6)
            songs = [next(titles) for _ in range(TRACKS_PER_ALBUM)]
            for title in songs:
                sound = rng.normal(style, 0.08).clip(0, 1) * [1, 1, 1, 1, 1, 1, 1, 200]
                yield {
                    "track_id": title.lower().replace(" ", "-"),
                    "title": title,
                    "artist": artist,
                    "album": songs[0],
                    "genres": genre,
                    "year": year,
                    "duration_ms": rng.integers(150_000, 300_000),
                    "popularity": round(np.clip(rng.normal(fame, 12), 1, 99)),
                    **dict(zip(ACOUSTIC_COLUMNS, sound.round(3), strict=True)),
                }


def _names(words: tuple[str, str], rng: np.random.Generator) -> Iterator[str]:
    names = [" ".join(pair) for pair in product(*map(str.split, words))]
    return (names[place] for place in rng.permutation(len(names)))


def _walks(tracks: list[Row], count: int, rng: np.random.Generator) -> Iterator[Ints]:
    def column(name: str) -> Any:
        return np.array([track[name] for track in tracks])

    sound = unit_length(standardised(np.stack([column(name) for name in ACOUSTIC_COLUMNS], 1)))
    genres, artists, appeal = column("genres"), column("artist"), column("popularity") / 30
    for genre in rng.choice(list(GENRES), count):
        liking = np.where(genres == genre, appeal, -np.inf)
        rows = [np.argmax(liking + rng.gumbel(size=len(tracks)))]
        while len(rows) < LIST_LENGTH:
            liking[rows[-1]] = -np.inf
            fit = 2 * sound @ sound[rows[-1]] - 3 * (artists == artists[rows[-1]])
            rows.append(np.argmax(liking + fit + rng.gumbel(size=len(tracks))))
        yield np.array(rows)


def _write(path: Path, rows: list[Row]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path
