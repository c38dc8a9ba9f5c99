"""A small simulated library, as the music folder and the tables that a user would import.

Every name is invented. Each genre has a style, and each artist a way with it, an era and a level
of fame. Playlists mostly keep to one genre, and favour popular tracks that sound like the last.
"""

import csv
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import OWNER
from tunehelm.model.rewards import unit_length
from tunehelm.progress import Progress, silent
from tunehelm.services.demo_files import write_cover, write_flac
from tunehelm.services.demo_music import STYLES, piece

HUES = {"folk": 0.25, "rock": 0.0, "electronic": 0.6, "soul": 0.09}  # of each genre's covers
ARTISTS_PER_GENRE, ALBUMS_PER_ARTIST, TRACKS_PER_ALBUM = 10, 2, 2
PLAYLISTS, SESSIONS, LIST_LENGTH = 200, 40, 10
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


class Song(NamedTuple):
    title: str
    artist: str
    album: str
    number: int
    genre: str
    year: int
    popularity: int
    traits: Floats  # see `piece`

    @property
    def id(self) -> str:
        return self.title.lower().replace(" ", "-")


def write_library(
    folder: Path, rng: np.random.Generator, progress: Progress = silent
) -> list[Path]:
    """What there is to import: the music, then the tables."""
    songs = list(_songs(rng))
    tracks: list[dict[str, Any]] = []
    for done, song in enumerate(songs):
        progress("Making up some music", done / len(songs))
        path = _record(song, folder / "music", rng)
        known = {"title": song.title, "artist": song.artist, "popularity": song.popularity}
        tracks.append({"track_id": song.id, "path": path, **known})
    lists = [[songs[row].id for row in rows] for rows in _walks(songs, PLAYLISTS + SESSIONS, rng)]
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
    written = [_write(folder / f"simulated-{kind}.csv", rows) for kind, rows in tables.items()]
    return [folder / "music", *written]


def _songs(rng: np.random.Generator) -> Iterator[Song]:
    artists, titles = _names(_ARTIST_WORDS, rng), _names(_TITLE_WORDS, rng)
    for genre, _ in product(STYLES, range(ARTISTS_PER_GENRE)):
        artist, debut, fame = next(artists), rng.integers(1970, 2020), rng.normal(50, 15)
        way = rng.uniform(-0.8, 0.8, 3)
        for album in range(ALBUMS_PER_ARTIST):
            year = int(debut + album * rng.integers(1, 6))
            names = [next(titles) for _ in range(TRACKS_PER_ALBUM)]
            for number, title in enumerate(names, 1):
                popularity = round(np.clip(rng.normal(fame, 12), 1, 99))
                traits = rng.normal(way, 0.25).clip(-1, 1)
                yield Song(title, artist, names[0], number, genre, year, popularity, traits)


def _record(song: Song, music: Path, rng: np.random.Generator) -> Path:
    album = music / song.artist / song.album
    if song.number == 1:
        album.mkdir(parents=True, exist_ok=True)
        write_cover(album / "cover.png", HUES[song.genre], rng)
    tags = {name: getattr(song, name) for name in ("title", "artist", "album", "genre")}
    tags |= {"track": str(song.number), "date": str(song.year)}
    path = album / f"{song.number:02} {song.title}.flac"
    write_flac(path, piece(STYLES[song.genre], song.traits, rng), tags)
    return path


def _names(words: tuple[str, str], rng: np.random.Generator) -> Iterator[str]:
    names = [" ".join(pair) for pair in product(*map(str.split, words))]
    return (names[place] for place in rng.permutation(len(names)))


def _walks(songs: list[Song], count: int, rng: np.random.Generator) -> Iterator[Ints]:
    def column(name: str) -> Any:
        return np.array([getattr(song, name) for song in songs])

    sound = unit_length(column("traits"))
    genres, artists, appeal = column("genre"), column("artist"), column("popularity") / 30
    for genre in rng.choice(list(STYLES), count):
        liking = appeal + 2.8 * (genres == genre)
        rows = [np.argmax(liking + rng.gumbel(size=len(songs)))]
        while len(rows) < LIST_LENGTH:
            liking[rows[-1]] = -np.inf
            fit = sound @ sound[rows[-1]] - 3 * (artists == artists[rows[-1]])
            rows.append(np.argmax(liking + fit + rng.gumbel(size=len(songs))))
        yield np.array(rows)


def _write(path: Path, rows: list[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path
