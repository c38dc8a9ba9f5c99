"""PGPR's embedding: an edge scores (head + relation) . tail, against sampled tails."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.model.path_graph import Kind, PathGraph
from tunehelm.progress import Progress
from tunehelm.training.rows import Table, descend, new_table

WIDTH = 64  # the last number of a vector is its bias as a tail
BATCH = 1024
# A batch shares its false tails, which together weigh as much as five for each edge.
NEGATIVES, NEGATIVE_WEIGHT = 128, 5
NEGATIVE_POWER = 0.75  # of how often a node is a true tail
RATE, PRIOR, DECAY = 0.25, 0.1, 0.01
PASSES, FEWEST_STEPS, MOST_STEPS = 25, 40, 2000


def embed(graph: PathGraph, rng: np.random.Generator, progress: Progress) -> tuple[Floats, Floats]:
    """The tracks' vectors, and for each list the query that scores them."""
    bounds, relations = graph.bounds, _relations(graph)
    table = new_table(
        rng.standard_normal((bounds[-1] + len(Kind), WIDTH), np.float32) * 0.03, PRIOR
    )
    # No relation gets more steps than listening does, which is what is to be predicted.
    counts = [min(len(edges), len(relations[Kind.LIST])) for edges in relations]
    steps = np.clip(PASSES * np.array(counts) // BATCH, FEWEST_STEPS, MOST_STEPS)
    turns = rng.permutation(np.repeat(list(Kind), steps * (np.array(counts) > 0)))
    shares = [(np.bincount(edges[:, 1]) ** NEGATIVE_POWER).cumsum() for edges in relations]
    for done, kind in enumerate(turns, 1):
        edges = relations[kind][rng.integers(len(relations[kind]), size=BATCH)]
        false = np.searchsorted(shares[kind], rng.random(NEGATIVES) * shares[kind][-1], "right")
        rows = np.concatenate([edges[:, 0], edges[:, 1], false, [bounds[-1] + kind]])
        # A track's bias is for being listened to, and not for sounding like another.
        table = _step(table, rows.astype(np.int32), float(kind != Kind.TRACK))
        progress("Embedding the graph", done / len(turns))
    vectors = np.array(table.vectors)
    queries = vectors[bounds[Kind.LIST] : bounds[-1]] + vectors[bounds[-1] + Kind.LIST]
    queries[:, -1] = 1
    return vectors[: bounds[Kind.TRACK + 1]], queries


def _relations(graph: PathGraph) -> list[Ints]:
    """For each kind of node, its edges with tracks as (head, tail). Only a list is a head."""
    edges = np.column_stack([graph.outward.owners, graph.outward.values])
    kinds = graph.kinds(edges[:, 1])
    return [edges[kinds == kind][:, :: -1 if kind == Kind.LIST else 1] for kind in Kind]


def _loss(vectors: Array, biased: float) -> Array:
    heads, tails, false, relation = jnp.split(vectors, [BATCH, 2 * BATCH, 2 * BATCH + NEGATIVES])
    queries = (heads + relation).at[:, -1].set(biased)
    missed = jax.nn.softplus(-(queries * tails).sum(1)).sum()
    mistaken = jax.nn.softplus(queries @ false.T).sum() * NEGATIVE_WEIGHT / NEGATIVES
    return missed + mistaken + DECAY * (vectors[:, :-1] ** 2).sum()


@partial(jax.jit, donate_argnums=0)
def _step(table: Table, rows: Array, biased: float) -> Table:
    return descend(table, rows, jax.grad(_loss)(table.vectors[rows], biased), RATE)
