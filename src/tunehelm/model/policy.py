"""Sakurai's state: a GRU, the mean graph vector and the induction network (eq. 8 to 11).

Each function takes the array namespace `xp`, so that JAX trains what NumPy serves. Arrays may have
any leading batch dimensions.
"""

from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, project

Array = Any
Weights = dict[str, Array]

# Past this many tracks the mean becomes a moving one, so that a long history can still turn.
MEAN_WINDOW = 50


class Memory(NamedTuple):
    hidden: Array  # (width,): the GRU's short-term state
    mean: Array  # (graph width,): the mean graph vector of the history
    count: Array  # (1,): tracks in that mean


def random_layer(rng: np.random.Generator, inputs: int, outputs: int, gain: float = 1) -> Floats:
    return rng.normal(0, gain / np.sqrt(max(inputs, 1)), (inputs, outputs)).astype(np.float32)


def initial_weights(
    rng: np.random.Generator, width: int, graph_width: int, out: int, *, induces: bool = True
) -> Weights:
    """A `graph_width` of 0 leaves the GRU alone. Unless it `induces`, `induction` gives zeros."""
    hidden = 2 * graph_width if induces else 0
    layer = partial(random_layer, rng)
    return {
        "gates": layer(width, 3 * width),
        "gates_bias": np.zeros(3 * width, np.float32),
        "recurrent": layer(width, 3 * width),
        "induction_in": layer(graph_width, hidden),
        "induction_bias": np.zeros(hidden, np.float32),
        "induction_out": layer(hidden, graph_width),
        "query": layer(width + 2 * graph_width, out, 0.5),
        "query_bias": np.zeros(out, np.float32),
    }


def empty_memory(weights: Weights, *batch: int) -> Memory:
    widths = len(weights["recurrent"]), len(weights["induction_in"]), 1
    return Memory(*(np.zeros((*batch, width), np.float32) for width in widths))


def gate_inputs(weights: Weights, vectors: Array) -> Array:
    """The part of the GRU that needs no state, and so can be done for all steps at once."""
    return vectors @ weights["gates"] + weights["gates_bias"]


def remember(
    xp: ModuleType, weights: Weights, memory: Memory, gates: Array, graph: Array
) -> Memory:
    """Take in one track, given as its `gate_inputs` and its graph vector."""
    width = memory.hidden.shape[-1]
    recurrent = memory.hidden @ weights["recurrent"]
    opened = 0.5 + 0.5 * xp.tanh(gates[..., width:] + recurrent[..., width:])
    update, reset = opened[..., :width], opened[..., width:]
    proposal = xp.tanh(gates[..., :width] + reset * recurrent[..., :width])
    count = xp.minimum(memory.count + 1, MEAN_WINDOW)
    return Memory(
        memory.hidden + update * (proposal - memory.hidden),
        memory.mean + (graph[..., : memory.mean.shape[-1]] - memory.mean) / count,
        count,
    )


def induction(xp: ModuleType, weights: Weights, mean: Array) -> Array:
    """Where taste is heading, judged from where it has been."""
    hidden = xp.maximum(mean @ weights["induction_in"] + weights["induction_bias"], 0)
    return hidden @ weights["induction_out"]


def state_vector(xp: ModuleType, weights: Weights, memory: Memory) -> Array:
    return xp.concatenate([memory.hidden, memory.mean, induction(xp, weights, memory.mean)], -1)


def query(weights: Weights, state: Array) -> Array:
    """The vector whose dot product with a track's vector is that track's logit."""
    return state @ weights["query"] + weights["query_bias"]


def track_query(xp: ModuleType, weights: Weights, memory: Memory, kept: Array = 1) -> Array:
    """The query for learned track vectors, whose last number is the track's bias.

    kept: a dropout mask.
    """
    vector = query(weights, state_vector(xp, weights, memory)) * kept
    return xp.concatenate([vector[..., :-1], xp.ones_like(vector[..., -1:])], -1)


@dataclass(frozen=True)
class Policy:
    """A fitted network. A track's one vector feeds the GRU and the mean, and is also scored."""

    weights: dict[str, Floats]
    vectors: Floats

    @property
    def averaged(self) -> Floats:
        """The vectors that feed the mean."""
        return self.vectors

    @property
    def scored(self) -> Floats:
        return self.vectors

    def after(self, tracks: Ints, memory: Memory | None = None) -> Memory:
        """The memory once these tracks have been heard too."""
        memory = memory or empty_memory(self.weights)
        recent = tracks[-2 * MEAN_WINDOW :]
        inputs = gate_inputs(self.weights, self.vectors[recent])
        for gates, vector in zip(inputs, self.averaged[recent], strict=True):
            memory = remember(np, self.weights, memory, gates, vector)
        return memory

    def logits(self, memory: Memory, tracks: Ints) -> Floats:
        return project(self.scored, tracks, track_query(np, self.weights, memory))
