"""The libraries and the simulated listeners of the radio benchmark. Labels stay out of the data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from public_data import PATHS, load

from tunehelm.catalog.arrays import Bools
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Labels
from tunehelm.evaluation.simulated_listeners import (
    SimulatedListener,
    changing,
    liking,
    playlist_clusters,
    rewarding,
)
from tunehelm.methods.dj_mc import COLUMNS
from tunehelm.model.descriptors import quantile_bins
from tunehelm.services.frames import read_frames

LENGTH, NOISE, FAVOURITES = 30, 0.1, 10
SMALL_LIBRARY, TAGGED_SHARE = 500, 0.7
NAMES = "track_id", "track_name", "track_artist", "track_album_release_date"
HOME_ARTISTS, SITTINGS, SITTING_LENGTH, SHUFFLED_SHARE = 1000, 300, 10, 0.5
YES_TAGS = "rock", "country", "hip hop", "rnb", "alternative", "dance", "80s", "soul"

Draw = Callable[[np.random.Generator], SimulatedListener]


@dataclass(frozen=True)
class Setting:
    data: Dataset
    tastes: Bools  # (tastes, tracks): the broad ones
    kinds: dict[str, Draw]


def spotify_songs(data_folder: Path) -> Setting:
    table = pd.read_csv(data_folder / PATHS["spotify_songs"])
    hidden = ["playlist_genre", "playlist_subgenre", "playlist_name"]
    data = read_frames(table.drop(columns=hidden))
    genres, subgenres = (_labelled(data, table, column) for column in hidden[:2])
    kinds = {
        "Genre": partial(_seeded_elsewhere, genres),
        "Subgenre": partial(_seeded_elsewhere, subgenres),
        "Changing": partial(_changing, genres),
    }
    kinds |= {f"{name}, noisy": partial(_noisy, draw) for name, draw in kinds.items()}
    return Setting(data, genres, kinds | _dj_mc_kinds(data))


def yes_small(data_folder: Path) -> Setting:
    data = load(data_folder, "yes_small")
    tags, size = data.catalog.genres, len(data.catalog)
    names = list(tags.names)
    tastes = np.array([np.isin(range(size), tags.tracks[names.index(tag)]) for tag in YES_TAGS])
    untagged = replace(data.catalog, genres=Labels.of([()] * size))
    return _with_plain_kinds(replace(data, catalog=untagged), tastes, "Tag")


def tagged_files(data_folder: Path) -> Setting:
    """No playlists and no sound. Most tracks are tagged with a subgenre, and a taste is a genre."""
    table = pd.read_csv(data_folder / PATHS["spotify_songs"]).dropna()
    tracks = table.drop_duplicates("track_id").sample(SMALL_LIBRARY, random_state=0)
    data = read_frames(_tagged(tracks, NAMES))
    return _with_plain_kinds(data, _labelled(data, table, "playlist_genre"), "Genre")


def home(data_folder: Path) -> Setting:
    """Some artists' tracks, with tags, sound and one simulated history, but no playlists."""
    table, rng = (
        pd.read_csv(data_folder / PATHS["spotify_songs"]).dropna(),
        np.random.default_rng(0),
    )
    artists = rng.choice(sorted(set(table.track_artist)), HOME_ARTISTS, replace=False)
    table = table[table.track_artist.isin(artists)]
    tracks = _tagged(table.drop_duplicates("track_id"), (*NAMES, *COLUMNS))
    data = read_frames(tracks, _history(table, rng))
    return _with_plain_kinds(data, _labelled(data, table, "playlist_genre"), "Genre")


SETTINGS = {it.__name__: it for it in (spotify_songs, yes_small, tagged_files, home)}


def _tagged(tracks: pd.DataFrame, columns: tuple[str, ...]) -> pd.DataFrame:
    tags = tracks.playlist_subgenre.sample(frac=TAGGED_SHARE, random_state=0)
    return tracks[list(columns)].assign(genres=tags)


def _history(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """One sitting a day: a shuffle of the whole library, or tracks of one subgenre."""
    moods = [rows.track_id for _, rows in table.groupby("playlist_subgenre")]
    sittings = []
    for day in pd.date_range("2020-01-01 18:00", periods=SITTINGS, tz="UTC"):
        pool = table.track_id if rng.random() < SHUFFLED_SHARE else moods[rng.integers(len(moods))]
        times = pd.date_range(day, periods=SITTING_LENGTH, freq="4min")
        played = {"track_id": rng.choice(pool, SITTING_LENGTH), "timestamp": times}
        sittings.append(pd.DataFrame(played | {"listener": "owner"}))
    return pd.concat(sittings)


def _with_plain_kinds(data: Dataset, tastes: Bools, name: str) -> Setting:
    kinds = {name: partial(_seeded_elsewhere, tastes), "Changing": partial(_changing, tastes)}
    return Setting(data, tastes, kinds | {f"{name}, noisy": partial(_noisy, kinds[name])})


def _labelled(data: Dataset, table: pd.DataFrame, column: str) -> Bools:
    ids = pd.Index(list(data.catalog.ids))
    return np.array([ids.isin(rows.track_id) for _, rows in table.groupby(column)])


def _seeded_elsewhere(tastes: Bools, rng: np.random.Generator) -> SimulatedListener:
    taste = tastes[rng.integers(len(tastes))]
    return SimulatedListener(rng.choice(np.flatnonzero(~taste), 1), liking(taste))


def _changing(tastes: Bools, rng: np.random.Generator) -> SimulatedListener:
    first, second = tastes[rng.choice(len(tastes), 2, replace=False)]
    wants = changing(liking(first), liking(second), LENGTH // 2)
    return SimulatedListener(rng.choice(np.flatnonzero(first & ~second), 1), wants)


def _noisy(draw: Draw, rng: np.random.Generator) -> SimulatedListener:
    return replace(draw(rng), noise=NOISE)


def _dj_mc_kinds(data: Dataset) -> dict[str, Draw]:
    catalog = data.catalog
    bins = quantile_bins(np.stack([catalog.number(name) for name in COLUMNS], 1), catalog.known)
    clusters = playlist_clusters(data, np.random.default_rng(0))

    def draw(welcome_share: float, own_seeds: bool, rng: np.random.Generator) -> SimulatedListener:
        playlists = data.sequences.tracks.take(clusters[rng.integers(len(clusters))])
        seeds = rng.choice(*((playlists.values, FAVOURITES) if own_seeds else (catalog.known, 1)))
        return SimulatedListener(seeds, rewarding(list(playlists), bins, welcome_share, rng))

    return {
        "DJ-MC, best half": partial(draw, 0.5, False),
        "DJ-MC, best quarter": partial(draw, 0.25, False),
        "DJ-MC, best quarter, own seeds": partial(draw, 0.25, True),
    }
