"""Sample playlists from a policy, and give their probability (Sakurai 2022, eq. 3).

A pick among the whole catalogue would cost too much. So each case draws a shortlist from the
policy, and picks within it by logits that are corrected for that draw.
"""

from collections.abc import Iterator
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, Ragged, softmax
from tunehelm.model.graph_policy import Traits, guidance
from tunehelm.model.policy import Array
from tunehelm.training.streams import Batch, one_pass, shuffled

LENGTH = 10  # Sakurai 2022, section 5.1
SAMPLES = 8
SHORTLIST = 64
# A shortlist is drawn from the policy to this power, so that a sure one still lists enough tracks.
SHORTLIST_POWER = 0.6
# What a repeat loses, as a logit. It is finite, since a shortlist may run out of tracks.
REPEAT_PENALTY = 40.0


class Shortlists(NamedTuple):
    """Arrays of (cases, shortlisted)."""

    places: Ints  # among the tracks that were scored
    log_chances: Floats  # of each draw
    tracks: Ints
    traits: Traits


def prefixes(
    lists: Ragged, ordered: Bools, streams: int, steps: int, rng: np.random.Generator
) -> Iterator[tuple[Batch, Ints]]:
    """Endless batches, each with the `LENGTH` tracks after each step, or -1 past a list's end."""
    while True:
        taken = shuffled(lists, ordered, rng)
        numbered = Ragged(taken.offsets, np.arange(len(taken.values)))
        ends = taken.offsets[1:][taken.owners]
        for places, opens in one_pass(numbered, streams, steps):
            later = places[:-1, :, None] + np.arange(1, LENGTH + 1)
            within = later < ends[places[:-1], None]
            truth = np.where(within, taken.values.take(later, mode="clip"), -1)
            yield Batch(taken.values[places], opens), truth


def draw_shortlists(logits: Floats, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """For each row of logits, one place from each equal slice of its distribution."""
    chances = softmax(SHORTLIST_POWER * logits)
    slices = (np.arange(SHORTLIST) + rng.random((len(logits), 1))) / SHORTLIST
    rows = zip(chances.cumsum(1), slices, strict=True)
    places = np.stack([np.searchsorted(bounds[:-1], at * bounds[-1]) for bounds, at in rows])
    return places, np.log(np.take_along_axis(chances, places, 1))


def sample_playlists(
    logits: Floats, shortlists: Shortlists, gains: Floats, before: Floats, rng: np.random.Generator
) -> Ints:
    """Places in the shortlists, as (cases, samples, length).

    logits: (cases, shortlisted), already corrected. before: the sound of each case's last track.
    """
    cases, tracks = np.arange(len(logits))[:, None], shortlists.tracks
    before = before[:, None].repeat(SAMPLES, 1)
    repeats, picks = np.zeros((len(logits), SAMPLES, SHORTLIST), bool), []
    for _ in range(LENGTH):
        guided = logits[:, None] + guidance(gains, before, shortlists.traits)
        bounds = softmax(guided - np.float32(REPEAT_PENALTY) * repeats).cumsum(-1)
        luck = rng.random((len(logits), SAMPLES, 1), np.float32) * bounds[..., -1:]
        picks.append((bounds >= luck).argmax(-1))
        repeats |= tracks[:, None] == tracks[cases, picks[-1], None]
        before = shortlists.traits.sound[cases, picks[-1]]
    return np.stack(picks, -1)


def log_probabilities(
    logits: Array, shortlists: Shortlists, gains: Array, before: Array, picks: Array
) -> Array:
    """Of `sample_playlists` drawing each of `picks`, as (cases, samples)."""
    cases = jnp.arange(len(logits))[:, None, None]
    first = jnp.broadcast_to(before[:, None, None], (*picks.shape[:2], 1, before.shape[-1]))
    sounds = jnp.concatenate([first, shortlists.traits.sound[cases, picks[..., :-1]]], 2)
    flat = guidance(gains, sounds.reshape(len(logits), -1, sounds.shape[-1]), shortlists.traits)
    same = shortlists.tracks[cases, picks, None] == shortlists.tracks[:, None, None]
    order = jnp.arange(picks.shape[-1])[:, None]
    repeats = jnp.where(same, order, len(order)).min(2, keepdims=True) < order
    guided = logits[:, None, None] + flat.reshape(same.shape) - REPEAT_PENALTY * repeats
    picked = picks[..., None] == jnp.arange(logits.shape[1])
    return ((guided * picked).sum(-1) - jax.nn.logsumexp(guided, -1)).sum(-1)
