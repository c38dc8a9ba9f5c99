"""TransE on the graph of artists, tracks and genres (Sakurai 2022, section 4.2)."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.tracks import Catalog
from tunehelm.model.rewards import unit_length
from tunehelm.training.rows import Table, descend, new_table

BATCH = 4096
MARGIN = 1.0
RATE = 0.1
PASSES = 10
# Enough steps to settle a toy graph, and few enough that a million tracks take under a minute.
FEWEST_STEPS, MOST_STEPS = 100, 4000
# Last.fm gives a hit up to a hundred tags, which would swamp its one artist.
GENRES_PER_TRACK = 8


def fit_transe(catalog: Catalog, width: int, rng: np.random.Generator) -> Floats:
    """A centred vector for each track; zero for a track with no artist and no genre."""
    tracks, artists, genres = len(catalog), len(catalog.artists), len(catalog.genres)
    bounds = np.cumsum([0, tracks, artists, genres, 2])
    triples = _triples(catalog, bounds, rng)
    if not len(triples):
        return np.zeros((tracks, width), np.float32)
    # A small start lets a track's first few updates outweigh its random direction.
    table = new_table(rng.standard_normal((bounds[-1], width), np.float32) * 0.02, 1e-6)
    for _ in range(np.clip(PASSES * len(triples) // BATCH, FEWEST_STEPS, MOST_STEPS)):
        true = triples[rng.integers(len(triples), size=BATCH)]
        table = _step(table, np.hstack([true, _corrupted(true, bounds, rng)]).astype(np.int32))
    vectors = unit_length(np.asarray(table.vectors[:tracks]))
    linked = (catalog.artists.of_track.lengths + catalog.genres.of_track.lengths) > 0
    return (vectors - vectors[linked].mean(0)) * linked[:, None]


def _triples(catalog: Catalog, bounds: Ints, rng: np.random.Generator) -> Ints:
    """Rows of (head, tail, relation): artist created track, and track has genre."""
    credits, tags = catalog.artists.of_track, catalog.genres.of_track
    kept = rng.random(len(tags.values)) * tags.lengths[tags.owners] < GENRES_PER_TRACK
    created = np.broadcast_arrays(credits.values + bounds[1], credits.owners, bounds[3])
    has_genre = np.broadcast_arrays(tags.owners[kept], tags.values[kept] + bounds[2], bounds[3] + 1)
    return np.vstack([np.stack(created, 1), np.stack(has_genre, 1)])


def _corrupted(triples: Ints, bounds: Ints, rng: np.random.Generator) -> Ints:
    """Each head and tail, with one of the two swapped for another entity of its type."""
    ends = triples[:, :2].copy()
    swapped = np.arange(len(ends)), rng.integers(2, size=len(ends))
    kind = np.searchsorted(bounds, ends[swapped], "right")
    ends[swapped] = rng.integers(bounds[kind - 1], bounds[kind])
    return ends


def _loss(vectors: Array) -> Array:
    def unit(column: int) -> Array:
        return vectors[:, column] / length(vectors[:, column])[:, None]

    def length(vector: Array) -> Array:
        return jnp.sqrt((vector**2).sum(-1) + 1e-9)

    relation = vectors[:, 2]
    true, false = length(unit(0) + relation - unit(1)), length(unit(3) + relation - unit(4))
    return jax.nn.relu(MARGIN + true - false).sum()


@partial(jax.jit, donate_argnums=0)
def _step(table: Table, rows: Array) -> Table:
    return descend(table, rows, jax.grad(_loss)(table.vectors[rows]), RATE)
