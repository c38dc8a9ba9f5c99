"""Fit PGPR: embed the graph, and then reward walks that end on a well-scored track."""

from dataclasses import replace
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.model.path_graph import Kind, PathGraph
from tunehelm.model.path_policy import BEAM, MOST_ACTIONS, PathPolicy, move_logits
from tunehelm.model.policy import Array, Weights, random_layer
from tunehelm.progress import Progress
from tunehelm.training.descent import ADAM, adamw, pace
from tunehelm.training.path_embedding import embed
from tunehelm.training.reinforce import reinforce_loss

HIDDEN = 128, 64
WALKERS, SAMPLES, STEPS = 16, 4, 200
RATE, DISCOUNT, ENTROPY_WEIGHT = 0.003, 0.99, 0.001
# Half of the moves are hidden in training, where there are at least this many.
DROPPED_FROM = 5
RIDGE = 0.01


class Episodes(NamedTuple):
    """Arrays of (moves made, paths, ...)."""

    states: Floats
    vectors: Floats
    open_to: Bools
    taken: Ints
    rewards: Floats


def fit_pgpr(graph: PathGraph, seed: int, progress: Progress) -> PathPolicy:
    rng = np.random.default_rng(seed)
    tracks, queries = embed(graph, rng, progress)
    vectors, first_list = graph.node_vectors(tracks), graph.bounds[Kind.LIST]
    lists = np.flatnonzero(graph.inward.lengths[first_list:] > 1)
    means = np.pad(vectors[first_list + lists, : -len(Kind)], ((0, 0), (0, len(Kind))))
    means[:, Kind.TRACK - len(Kind)] = 1
    folding = _folding(means, np.pad(queries[lists], ((0, 0), (0, len(Kind)))))
    policy = PathPolicy(graph, vectors, folding, _initial_weights(rng, vectors.shape[1]))
    weights, moments = policy.weights, ADAM.init(policy.weights)
    for step in range(STEPS):
        episodes = _walk(policy, first_list + rng.choice(lists, WALKERS), rng)
        weights, moments = _step(weights, moments, episodes, RATE * pace(step, STEPS))
        policy = replace(policy, weights={name: np.array(array) for name, array in weights.items()})
        progress("Learning to walk the graph", (step + 1) / STEPS)
    return policy


def _folding(means: Floats, queries: Floats) -> Floats:
    """Ridge regression, so that a history that training never saw has a query too."""
    gram = means.T.astype(float) @ means
    ridge = RIDGE * means.var(0).mean() * len(means) + 1e-6
    return np.linalg.solve(gram + ridge * np.eye(len(gram)), means.T @ queries).astype(np.float32)


def _initial_weights(rng: np.random.Generator, width: int) -> Weights:
    return {
        "first": random_layer(rng, 3 * width, HIDDEN[0]),
        "first_bias": np.zeros(HIDDEN[0], np.float32),
        "second": random_layer(rng, *HIDDEN),
        "second_bias": np.zeros(HIDDEN[1], np.float32),
        "out": random_layer(rng, HIDDEN[1], width, 0.1),
    }


def _walk(policy: PathPolicy, lists: Ints, rng: np.random.Generator) -> Episodes:
    """Several paths from each list's node, which is barred to them as already visited."""
    walkers = policy.walkers(policy.graph.inward.take(lists))
    walkers.barred[np.arange(len(lists)), lists] = True
    whose = np.arange(len(lists)).repeat(SAMPLES)
    paths, steps = np.zeros((len(whose), 0), int), []
    for _ in BEAM:
        moves = walkers.moves(policy.graph, whose, paths)
        moves = np.pad(moves, ((0, 0), (0, MOST_ACTIONS - moves.shape[1])), constant_values=-1)
        few = (moves >= 0).sum(1, keepdims=True) < DROPPED_FROM
        moves = np.where(few | (rng.random(moves.shape) < 0.5), moves, -1)
        seen = policy.states(walkers.queries[whose], paths), policy.vectors[moves], moves >= 0
        logits = move_logits(np, policy.weights, *seen)
        taken = (logits + rng.gumbel(size=logits.shape)).argmax(1)
        paths = np.column_stack([paths, moves[np.arange(len(moves)), taken]])
        steps.append((*seen, taken))
    best = walkers.scores[:, : policy.graph.bounds[Kind.TRACK + 1]].max(1)
    rewards = np.zeros((len(BEAM), len(whose)), np.float32)
    rewards[-1] = walkers.scores[whose, paths[:, -1]].clip(0) / np.maximum(best[whose], 1e-6)
    states, vectors, open_to, picks = map(np.stack, zip(*steps, strict=True))
    return Episodes(states, vectors, open_to, picks, rewards)


def _loss(weights: Weights, episodes: Episodes) -> Array:
    logits = jax.nn.log_softmax(move_logits(jnp, weights, *episodes[:3]))
    taken = jnp.take_along_axis(logits, episodes.taken[..., None], -1)
    entropy = -(jnp.exp(logits) * logits).sum(-1)
    shape = len(BEAM), -1, SAMPLES
    losses = reinforce_loss(taken.reshape(shape), episodes.rewards.reshape(shape), DISCOUNT)
    return losses.mean() - ENTROPY_WEIGHT * entropy.mean()


@jax.jit
def _step(weights: Weights, moments: Any, episodes: Episodes, rate: float) -> tuple[Weights, Any]:
    return adamw(weights, moments, jax.grad(_loss)(weights, episodes), rate, 0)
