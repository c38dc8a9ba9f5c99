"""The tables of a simulated music service: tracks, playlists, and twenty plays for each track.

python benchmarks/simulated_service.py FOLDER TRACKS

Artists belong to scenes, which share genres and a sound. A listener keeps to three scenes, returns
to their own favourites, and often follows a track with its usual successor.
"""

import sys
from itertools import product
from pathlib import Path

import duckdb
import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS

PLAYS_A_TRACK, PLAYS_A_LISTENER, SESSION_PLAYS = 20, 1000, 10
TRACKS_AN_ALBUM, ALBUMS_AN_ARTIST, TRACKS_A_SCENE = 10, 2, 500
TRACKS_FOR_A_PLAYLIST, PLAYLIST_LENGTH = 50, 25
SCENES_A_LISTENER, FAVOURITES_A_SCENE = 3, 30
SUCCESSOR_SHARE, FAVOURITE_SHARE, SKIPPED_SHARE = 0.25, 0.35, 0.12
START, DAYS = 1_700_000_000, 730

_COMMON_WORDS = "love the you night my in of me heart time blue don't home rain fire girl dream"
_SYLLABLES = "ba be cor da del en fa gri ho is jo ka lu mi na o pe qui ra sol ta u ve wyn é ø"
_GENRES = "rock pop jazz folk house techno soul metal punk blues ambient country reggae rap"
_FLAVOURS = "indie dark classic nordic deep modern latin acoustic psych garage"
_SUFFIXES = {" (Live)": 0.03, " - 2011 Remaster": 0.04, " (Radio Edit)": 0.02, ", Pt. 2": 0.01}


def write_tables(folder: Path, size: int) -> None:
    rng = np.random.default_rng(0)
    scenes = _Scenes(size, rng)
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "tracks.csv", _tracks(scenes, rng), "'t' || track_id AS track_id")
    _write(folder / "playlists.csv", _playlists(scenes, rng), "'t' || track_id AS track_id")
    _write(
        folder / "listens.csv",
        _listens(scenes, rng),
        "'u' || listener AS listener, 't' || track_id AS track_id, "
        "make_timestamp(time * 1000000) AS time",
    )


class _Scenes:
    """Runs of `TRACKS_A_SCENE` tracks, in each of which a few tracks get most of the plays."""

    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self.size, self.count = size, max(size // TRACKS_A_SCENE, 1)
        self.of_track = np.arange(size) * self.count // size
        self._width = size // self.count
        self._by_fame = np.lexsort((rng.random(size), self.of_track))
        self.fame = 1 - np.argsort(self._by_fame) % self._width / self._width
        self._successors = self.draw(self.of_track, rng.random(size))

    def draw(self, scenes: Ints, chance: np.ndarray) -> Ints:
        """A track of each scene, for a uniform `chance`."""
        return self._by_fame[scenes * self._width + (chance**3 * self._width).astype(int)]

    def pick(self, shape: tuple[int, ...], rng: np.random.Generator) -> Ints:
        return (rng.random(shape) ** 2 * self.count).astype(int)

    def follow(self, rows: Ints, rng: np.random.Generator) -> Ints:
        """The rows of tracks, in which some are now the successor of the one before."""
        for step in range(1, rows.shape[1]):
            led = rng.random(len(rows)) < SUCCESSOR_SHARE
            rows[led, step] = self._successors[rows[led, step - 1]]
        return rows.ravel()


def _names(count: int, most_words: int, skew: float, rng: np.random.Generator) -> np.ndarray:
    syllables = _SYLLABLES.split()
    invented = ["".join(it) for length in (2, 3) for it in product(syllables, repeat=length)]
    words = np.array([it.capitalize() for it in _COMMON_WORDS.split() + invented], object)
    picks = words[(rng.random((count, most_words)) ** skew * len(words)).astype(int)]
    lengths = rng.integers(1, most_words, count, endpoint=True)
    return np.array([" ".join(it[:n]) for it, n in zip(picks, lengths, strict=True)], object)


def _tracks(scenes: _Scenes, rng: np.random.Generator) -> dict[str, np.ndarray]:
    size, rows = scenes.size, np.arange(scenes.size)
    albums = rows // TRACKS_AN_ALBUM
    artists = albums // ALBUMS_AN_ARTIST
    bands = _names(artists[-1] + 1, 1, 1, rng) + " " + _names(artists[-1] + 1, 2, 1, rng)
    guests = np.where(rng.random(size) < 0.08, " feat. " + bands[(artists + 1) % len(bands)], "")
    suffixes = rng.choice(["", *_SUFFIXES], size, p=[0.9, *_SUFFIXES.values()])
    genres = [f"{it} {genre};{genre}" for it, genre in product(_FLAVOURS.split(), _GENRES.split())]
    sounds = rng.random((len(ACOUSTIC_COLUMNS), scenes.count))[:, scenes.of_track]
    sounds = (0.7 * sounds + 0.3 * rng.random(sounds.shape)).round(3)
    sound = dict(zip(ACOUSTIC_COLUMNS, sounds, strict=True))
    return {
        "track_id": rows,
        "title": _names(size, 4, 4, rng) + suffixes.astype(object),
        "artist": bands[artists] + guests,
        "album": _names(albums[-1] + 1, 3, 2, rng)[albums],
        "genres": rng.choice(np.array(genres, object), scenes.count)[scenes.of_track],
        "year": rng.integers(1960, 2025, albums[-1] + 1)[albums],
        "duration_ms": rng.normal(220_000, 45_000, size).clip(60_000).astype(int),
        "popularity": (100 * scenes.fame**2).astype(int),
        **sound,
        "speechiness": (sound["speechiness"] / 3).round(3),
        "tempo": (60 + 120 * sound["tempo"]).round(1),
    }


def _playlists(scenes: _Scenes, rng: np.random.Generator) -> dict[str, np.ndarray]:
    count = scenes.size // TRACKS_FOR_A_PLAYLIST
    rows = scenes.draw(scenes.pick((count, 1), rng), rng.random((count, PLAYLIST_LENGTH)))
    ids = np.arange(count).repeat(PLAYLIST_LENGTH)
    return {"playlist_id": ids, "track_id": scenes.follow(rows, rng)}


def _listens(scenes: _Scenes, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """In order of time, as a service logs them."""
    plays = scenes.size * PLAYS_A_TRACK
    listeners, sessions = max(plays // PLAYS_A_LISTENER, 1), plays // SESSION_PLAYS
    whose = (rng.random(sessions) ** 1.5 * listeners).astype(int)
    side = rng.integers(SCENES_A_LISTENER, size=sessions)
    chance = rng.random((sessions, SESSION_PLAYS))
    favourites = rng.random((listeners, FAVOURITES_A_SCENE))
    own = favourites[whose[:, None], (chance * FAVOURITES_A_SCENE).astype(int)]
    chance = np.where(rng.random(chance.shape) < FAVOURITE_SHARE, own, chance)
    scene = scenes.pick((listeners, SCENES_A_LISTENER), rng)[whose, side]
    tracks = scenes.follow(scenes.draw(scene[:, None], chance), rng)
    skipped = rng.random(plays) < SKIPPED_SHARE
    ms_played = np.where(skipped, 1000, 150_000) + rng.integers(25_000, size=plays)
    starts = START + rng.integers(DAYS * 86_400, size=sessions)
    times = starts.repeat(SESSION_PLAYS) + np.tile(200 * np.arange(SESSION_PLAYS), sessions)
    columns = {
        "listener": whose.repeat(SESSION_PLAYS),
        "track_id": tracks,
        "time": times,
        "ms_played": ms_played,
    }
    order = np.argsort(times, kind="stable")
    return {name: column[order] for name, column in columns.items()}


def _write(path: Path, columns: dict[str, np.ndarray], spellings: str) -> None:
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        database.register("made", columns)
        database.sql(f"SELECT * REPLACE ({spellings}) FROM made").write_csv(str(path))


if __name__ == "__main__":
    write_tables(Path(sys.argv[1]), int(sys.argv[2]))
