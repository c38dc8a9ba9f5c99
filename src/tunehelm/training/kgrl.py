"""Train Sakurai's policy by REINFORCE, and its induction network by pairs (section 4.5)."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.graph_policy import GraphPolicy, Traits, guidance
from tunehelm.model.playlist_rewards import PlaylistRewards, combined
from tunehelm.model.policy import Array, Memory, Weights, empty_memory, induction, track_query
from tunehelm.model.scales import Scales
from tunehelm.progress import Progress
from tunehelm.training import playlists
from tunehelm.training.descent import ADAM, adamw, pace
from tunehelm.training.policy import Learned, remember_batch
from tunehelm.training.reinforce import reinforce_loss
from tunehelm.training.rows import descend, new_table
from tunehelm.training.streams import sampled_catalogues

STREAMS, STEPS_PER_BATCH = 16, 8
POOL = 1024
RATE, ROW_RATE, ROW_PRIOR = 0.001, 0.03, 1.0
# With no pre-training there is nothing to preserve, and everything to learn.
COLD_START_PACE = 6.0
# The three gains must travel much further than any one weight of a layer.
GAIN_RATE = 0.1
INDUCTION_WEIGHT = 2.0


@dataclass(frozen=True)
class Course:
    """One run of REINFORCE."""

    rewards: PlaylistRewards
    weights: dict[str, float]
    discount: float
    steps: int
    anchor: float  # the reward that one nat of divergence from the starting policy costs
    guided: bool  # whether the gains of `guidance` are learned, or stay at zero
    pretrained: bool


class Prefixes(NamedTuple):
    """A batch of histories, and the pool of tracks that stands for the catalogue."""

    rows: Ints  # the tracks that are heard, step by step, and then the pool
    opens: Bools  # (steps + 1, streams)
    averaged: Floats
    scored: Floats | None
    log_expected: Floats
    before: Floats  # the sound of each case's last track
    traits: Traits  # of the pool


class Samples(NamedTuple):
    """The playlists of a batch. A case is one step of one stream."""

    shortlists: playlists.Shortlists
    picks: Ints
    rewards: Floats  # (cases, samples)
    predictions: Floats  # the prediction reward alone
    features: Floats  # (cases, samples, width): the direction of each playlist's mean


def reinforce(
    data: Dataset, start: GraphPolicy, course: Course, seed: int, progress: Progress
) -> tuple[GraphPolicy, Floats]:
    """The trained policy, and its gains for `guidance`."""
    rng, scales, lists = np.random.default_rng([seed, 1]), Scales.of(data), data.lists()
    weights = start.weights | {"gains": np.zeros(3, np.float32)}
    learned = Learned(new_table(start.vectors.copy(), ROW_PRIOR), jax.tree.map(jnp.array, weights))
    moments = ADAM.init(learned.weights)
    memory = anchored = empty_memory(weights, STREAMS)
    top_pace = 1.0 if course.pretrained else COLD_START_PACE
    # Adam moves every weight at one rate, so the gains are a multiple of theirs.
    gain = course.guided * GAIN_RATE / (RATE * top_pace)
    pools = sampled_catalogues(lists[0], len(data.catalog), POOL, rng)
    batches = playlists.prefixes(*lists, STREAMS, STEPS_PER_BATCH, rng)
    for step, (batch, truth) in enumerate(islice(batches, course.steps)):
        heard, (pool, log_expected) = batch.tracks[:-1], next(pools)
        prefixes = Prefixes(
            np.append(heard, pool),
            batch.opens,
            start.graph[heard],
            start.graph[pool] if start.scores_graph else None,
            log_expected,
            scales.sound.directions[heard.ravel()],
            Traits.of(scales, pool),
        )
        anchor, anchored, _ = _logits(start.vectors[prefixes.rows], weights, anchored, prefixes)
        vectors = jnp.take(learned.table.vectors, prefixes.rows, axis=0)
        logits = np.asarray(_logits(vectors, learned.weights, memory, prefixes)[0])
        gains = gain * np.asarray(learned.weights["gains"])
        samples = _sample(logits, gains, prefixes, truth, course, rng)
        terms = _Terms(anchor, course.anchor, course.discount, gain)
        rate = top_pace * pace(step, course.steps)
        learned, moments, memory = _step(learned, moments, memory, prefixes, samples, terms, rate)
        progress("Reinforcing the policy", (step + 1) / course.steps)
    weights = {name: np.array(array) for name, array in learned.weights.items()}
    gains = gain * weights.pop("gains")
    return replace(start, weights=weights, vectors=np.array(learned.table.vectors)), gains


def induction_loss(induced: Array, features: Array, predictions: Array) -> Array:
    """Of two playlists, the one that predicted better should lie nearer the induced vector.

    induced: (cases, width). features: (cases, samples, width), each of length 1.
    """
    direction = induced / jnp.sqrt((induced**2).sum(-1, keepdims=True) + 1e-9)
    cosines = (direction[:, None] * features).sum(-1)
    better = predictions[:, :, None] > predictions[:, None]
    losses = jax.nn.softplus(cosines[:, None] - cosines[:, :, None])
    return (losses * better).sum((1, 2)) / jnp.maximum(better.sum((1, 2)), 1)


def _sample(
    logits: Floats,
    gains: Floats,
    prefixes: Prefixes,
    truth: Ints,
    course: Course,
    rng: np.random.Generator,
) -> Samples:
    previous, pool = np.split(prefixes.rows, [len(logits)])
    opening = logits + guidance(gains, prefixes.before, prefixes.traits)
    places, log_chances = playlists.draw_shortlists(opening, rng)
    traits = Traits(*(trait.take(places, axis=0) for trait in prefixes.traits))
    shortlists = playlists.Shortlists(places, log_chances, pool[places], traits)
    corrected = np.take_along_axis(logits, places, 1) - log_chances
    picks = playlists.sample_playlists(corrected, shortlists, gains, prefixes.before, rng)
    tracks = np.take_along_axis(shortlists.tracks[:, None], picks, 2)
    raw = course.rewards.raw(tracks, previous, truth.reshape(len(logits), -1))
    features = course.rewards.mean_features(tracks)
    return Samples(shortlists, picks, combined(raw, course.weights), raw["taste"], features)


class _Terms(NamedTuple):
    anchor_logits: Array
    anchor: float
    discount: float
    gain: float


@jax.jit
def _logits(
    vectors: Array, weights: Weights, memory: Memory, prefixes: Prefixes
) -> tuple[Array, Memory, Array]:
    """Each case's logits over the pool, the last memory, and each case's induced vector."""
    opens = prefixes.opens[:-1]
    heard, pool = vectors[: opens.size].reshape(*opens.shape, -1), vectors[opens.size :]
    memory, memories = remember_batch(weights, memory, heard, prefixes.averaged, opens)
    memories = Memory(*(part.reshape(opens.size, part.shape[-1]) for part in memories))
    scored = pool if prefixes.scored is None else prefixes.scored
    logits = track_query(jnp, weights, memories) @ scored.T - prefixes.log_expected
    return logits, memory, induction(jnp, weights, memories.mean)


def _loss(
    vectors: Array,
    weights: Weights,
    memory: Memory,
    prefixes: Prefixes,
    samples: Samples,
    terms: _Terms,
) -> tuple[Array, Memory]:
    logits, memory, induced = _logits(vectors, weights, memory, prefixes)
    gains, shortlists, ends = terms.gain * weights["gains"], samples.shortlists, prefixes.opens[1:]
    corrected = jnp.take_along_axis(logits, shortlists.places, 1) - shortlists.log_chances
    taken = playlists.log_probabilities(
        corrected, shortlists, gains, prefixes.before, samples.picks
    )
    # The last track of a list has nothing after it to predict.
    shape, live = (*ends.shape, -1), ~ends[..., None]
    rewards = samples.rewards.reshape(shape) * live
    losses = reinforce_loss(taken.reshape(shape), rewards, terms.discount, ~live).ravel()

    opening = jax.nn.log_softmax(logits + guidance(gains, prefixes.before, prefixes.traits))
    divergence = (jnp.exp(opening) * (opening - jax.nn.log_softmax(terms.anchor_logits))).sum(1)
    losses += terms.anchor * divergence
    if len(weights["induction_out"]):
        features = samples.features[..., : induced.shape[1]]
        losses += INDUCTION_WEIGHT * induction_loss(induced, features, samples.predictions)
    return (losses * live.ravel()).sum(), memory


@partial(jax.jit, donate_argnums=(0, 1))
def _step(
    learned: Learned,
    moments: Any,
    memory: Memory,
    prefixes: Prefixes,
    samples: Samples,
    terms: _Terms,
    pace: float,
) -> tuple[Learned, Any, Memory]:
    table, weights = learned
    (row_gradients, gradients), memory = jax.grad(_loss, (0, 1), has_aux=True)(
        table.vectors[prefixes.rows], weights, memory, prefixes, samples, terms
    )
    weights, moments = adamw(weights, moments, gradients, RATE * pace, 0)
    table = descend(table, jnp.asarray(prefixes.rows), row_gradients, ROW_RATE * pace)
    return Learned(table, weights), moments, memory
