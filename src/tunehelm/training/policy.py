"""Fit the policy to predict each next track, with a sampled softmax."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, Ragged
from tunehelm.model import policy
from tunehelm.model.policy import Array, Memory, Policy, Weights
from tunehelm.progress import Progress
from tunehelm.training.descent import ADAM, EarlyStop, adamw, pace
from tunehelm.training.parts import Parts, track_vectors
from tunehelm.training.rows import Table, descend, new_table
from tunehelm.training.streams import Batch, endless, sampled_catalogues

WIDTH = 64
STEPS_PER_BATCH = 16
NEGATIVES = 768
DROPOUT = 0.15
DENSE_RATE, DENSE_DECAY = 0.006, 0.05
ROW_RATE, ROW_PRIOR = 0.12, 30.0
PASSES = 12
FEWEST_BATCHES, MOST_BATCHES = 150, 3000
CHECKS, PATIENCE, VALIDATION_BATCHES = 10, 3, 6
FINE_TUNING_SHARE, FINE_TUNING_PACE = 0.15, 0.4


class Example(NamedTuple):
    """One batch. Arrays of tracks hold the batch's own tracks and then the negatives."""

    batch: Batch
    negatives: Ints
    log_expected: Floats  # how often each negative is drawn into a batch, on average
    rows: Ints
    part_weights: Floats
    fixed: Floats
    noise: Ints  # (2, steps, streams, width) random bytes, for dropout
    dropout: float
    averaged: Floats | None
    scored: Floats | None


class Learned(NamedTuple):
    table: Table
    weights: Weights


class PolicyTrainer:
    """Holds a policy in training, so that it can be fitted and later fine-tuned."""

    def __init__(
        self,
        parts: Parts,
        events: int,
        rng: np.random.Generator,
        *,
        mean_width: int = WIDTH,
        induces: bool = True,
        most_batches: int = MOST_BATCHES,
    ) -> None:
        """events: about how many entries it will learn from. mean_width: 0 for a GRU alone."""
        self._rng = rng
        # Little data needs small batches, or it gets too few steps.
        self._streams = 128 if events > 100_000 else 64 if events > 10_000 else 16
        per_batch = self._streams * STEPS_PER_BATCH
        self._batches = int(np.clip(PASSES * events / per_batch, FEWEST_BATCHES, most_batches))
        weights = policy.initial_weights(rng, WIDTH, mean_width, WIDTH, induces=induces)
        inputs = parts.facts.shape[1] + parts.factors.shape[1]
        weights["inputs"] = rng.standard_normal((inputs, WIDTH), np.float32) * 0.1
        rows = rng.standard_normal((parts.table_size, WIDTH), np.float32) * 0.03
        self._learned = Learned(new_table(rows, ROW_PRIOR), jax.tree.map(jnp.asarray, weights))
        self._moments = ADAM.init(weights)

    def fit(
        self,
        parts: Parts,
        lists: tuple[Ragged, Bools],
        validation: tuple[Ragged, Bools],
        progress: Progress,
    ) -> Policy:
        """Train on `lists`, and keep the weights that did best on `validation`."""
        examples = self._examples(parts, validation, lists[0], training=False)
        checks = list(islice(examples, VALIDATION_BATCHES))
        stop = EarlyStop(PATIENCE, self._learned)
        for done in self._train(parts, lists, self._batches, 1):
            progress("Training the policy", done / self._batches)
            due = (self._batches - done) % (self._batches // CHECKS) == 0
            if due and stop.should_stop(self._learned, self._loss_on(checks)):
                break
        self._learned = stop.best
        progress("Training the policy", 1)
        return self.policy_of(parts)

    def fine_tune(
        self, parts: Parts, lists: tuple[Ragged, Bools], progress: Progress, new_share: float = 0
    ) -> Policy:
        """new_share: of `lists`, which `fit` did not see."""
        batches = int(self._batches * max(FINE_TUNING_SHARE, new_share))
        for done in self._train(parts, lists, batches, FINE_TUNING_PACE):
            progress("Fine-tuning on all the data", done / batches)
        return self.policy_of(parts)

    def _train(
        self, parts: Parts, lists: tuple[Ragged, Bools], batches: int, top_pace: float
    ) -> Iterator[int]:
        memory = policy.empty_memory(self._learned.weights, self._streams)
        examples = self._examples(parts, lists, lists[0], training=True)
        for step, example in enumerate(islice(examples, batches)):
            # Waiting only now lets the next example be made while the last step runs.
            np.asarray(memory.count)
            self._learned, self._moments, memory = _step(
                self._learned, self._moments, memory, example, top_pace * pace(step, batches)
            )
            yield step + 1

    def _examples(
        self, parts: Parts, lists: tuple[Ragged, Bools], played: Ragged, *, training: bool
    ) -> Iterator[Example]:
        rng, shape = self._rng, (2, STEPS_PER_BATCH, self._streams, WIDTH)
        samples = sampled_catalogues(played, len(parts.rows), NEGATIVES, rng)
        for batch in endless(*lists, self._streams, STEPS_PER_BATCH, rng):
            negatives, log_expected = next(samples)
            tracks = np.concatenate([batch.tracks.ravel(), negatives])
            yield Example(
                batch,
                negatives,
                log_expected,
                parts.rows[tracks],
                *parts.inputs(tracks, rng if training else None),
                np.frombuffer(rng.bytes(int(np.prod(shape))), np.uint8).reshape(shape),
                DROPOUT * training,
                *parts.frozen(tracks),
            )

    def _loss_on(self, examples: list[Example]) -> float:
        table, weights = self._learned
        memory, total = policy.empty_memory(weights, self._streams), 0.0
        for example in examples:
            loss, memory = _validation_loss(table, weights, memory, example)
            total += float(loss)
        return total

    @property
    def input_weights(self) -> Floats:
        """What each of the parts' facts, and then each factor, adds to a track's vector."""
        return np.array(self._learned.weights["inputs"])

    def policy_of(self, parts: Parts) -> Policy:
        """The policy as it stands."""
        table = np.asarray(self._learned.table.vectors)
        weights = {name: np.array(array) for name, array in self._learned.weights.items()}
        blocks = np.array_split(np.arange(len(parts.rows)), len(parts.rows) // 20_000 + 1)
        vectors = [track_vectors(weights, table[parts.rows[b]], *parts.inputs(b)) for b in blocks]
        del weights["inputs"]
        return Policy(weights, np.vstack(vectors))


def remember_batch(
    weights: Weights, memory: Memory, inputs: Array, averaged: Array, opens: Array
) -> tuple[Memory, Memory]:
    """The memory after the last step, and after every step. Arrays are (steps, streams, ...)."""

    def step(memory: Memory, entry: tuple[Array, Array, Array]) -> tuple[Memory, Memory]:
        gates, vector, opening = entry
        memory = jax.tree.map(lambda part: part * ~opening[:, None], memory)
        memory = policy.remember(jnp, weights, memory, gates, vector)
        return memory, memory

    return jax.lax.scan(step, memory, (policy.gate_inputs(weights, inputs), averaged, opens))


def _loss(
    learned: Array, weights: Weights, memory: Memory, example: Example
) -> tuple[Array, Memory]:
    tracks, opens = example.batch
    vectors = track_vectors(weights, learned, example.part_weights, example.fixed)
    scored = vectors if example.scored is None else example.scored

    def heard(rows: Array) -> Array:
        return rows[: tracks.size].reshape(*tracks.shape, -1)

    kept = (example.noise >= 256 * example.dropout) / (1 - example.dropout)
    inputs = heard(vectors)[:-1] * kept[0]
    averaged = inputs if example.averaged is None else heard(example.averaged)[:-1] * kept[0]
    memory, memories = remember_batch(weights, memory, inputs, averaged, opens[:-1])
    queries = policy.track_query(jnp, weights, memories, kept[1])
    true = (queries * heard(scored)[1:]).sum(-1).ravel()
    false = queries.reshape(len(true), -1) @ scored[tracks.size :].T - example.log_expected
    false = jnp.where(example.negatives == tracks[1:].reshape(-1, 1), -1e9, false)
    losses = jax.nn.softplus(jax.nn.logsumexp(false, 1) - true)
    return (losses * ~opens[1:].ravel()).sum(), memory


@jax.jit
def _validation_loss(
    table: Table, weights: Weights, memory: Memory, example: Example
) -> tuple[Array, Memory]:
    return _loss(table.vectors[example.rows], weights, memory, example)


@partial(jax.jit, donate_argnums=(0, 1))
def _step(
    learned: Learned, moments: Any, memory: Memory, example: Example, pace: float
) -> tuple[Learned, Any, Memory]:
    table, weights = learned
    (row_gradients, gradients), memory = jax.grad(_loss, (0, 1), has_aux=True)(
        table.vectors[example.rows], weights, memory, example
    )
    weights, moments = adamw(weights, moments, gradients, DENSE_RATE * pace, DENSE_DECAY)
    table = descend(table, jnp.asarray(example.rows), row_gradients, ROW_RATE * pace)
    return Learned(table, weights), moments, memory
