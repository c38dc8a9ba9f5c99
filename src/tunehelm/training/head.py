"""Train the head by REINFORCE, from the closed form.

A step of the real mixer is too slow to repeat a million times. So real mixes are recorded, and
short playlists are sampled onwards from their steps, with taste and the sliders' strengths held.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged, best
from tunehelm.mixing.method import Method
from tunehelm.mixing.presets import PRESETS
from tunehelm.mixing.request import MixRequest, Steer
from tunehelm.model.head import (
    CANDIDATES,
    SLIDERS,
    WEIGHTED_REWARDS,
    Candidates,
    Choice,
    Head,
    head_logits,
    initial_head,
    smoothness,
)
from tunehelm.model.playlist_rewards import PlaylistRewards
from tunehelm.model.policy import Array, Weights
from tunehelm.model.rewards import empirical_cdf
from tunehelm.model.scales import Scales
from tunehelm.progress import Progress
from tunehelm.training.descent import ADAM, adamw, pace
from tunehelm.training.head_openings import Opening, deliver
from tunehelm.training.reinforce import reinforce_loss

STEPS, CASES, SAMPLES, LENGTH = 250, 8, 12, 4
POOL = 1024
RATE, DECAY = 0.01, 0.1
# The reward that one nat of divergence from the closed form costs, at each step.
ANCHOR = 0.01
# Left free, the head only pulls harder, as a slider already can. These are the costs of moving the
# mean attribute levels, and of drawing from fewer tracks than the closed form does.
LEVEL_COST, NARROWING_COST = 3, 0.1
CONCENTRATION = 0.5  # of the Dirichlet
PRESET_SHARE, DOWNWARD_SHARE = 0.2, 0.25
# What a track loses, as a logit, where the rules would refuse it.
REFUSED = 1e7
ARTIST_GAP = MixRequest().artist_gap

_PRESETS = [p.sliders for p in PRESETS.values() if p.sliders and p.sliders.keys() <= set(SLIDERS)]


class Case(NamedTuple):
    choice: Choice
    smooth_strength: float
    truth: Ints


class Playlists(NamedTuple):
    """Arrays of (length, cases, samples, ...)."""

    tracks: Ints
    picks: Ints  # among the candidates
    logits: Floats
    evidence: Floats


@dataclass(frozen=True)
class _Recorder(Head):
    choices: list[Choice] = field(default_factory=list)

    def shifts(self, choice: Choice, scales: Scales) -> Floats:
        self.choices.append(choice)
        return np.zeros(len(choice.tracks))


def record_cases(
    headed: Callable[[Head], Method], openings: list[Opening], rng: np.random.Generator
) -> list[Case]:
    """The steps of one real mix from each opening, with weights of its own."""
    recorder, cases = _Recorder({}), []
    method = headed(recorder)
    for context, truth in openings:
        deliver(method, context, draw_steer(rng), int(rng.integers(2**32)))
        roomy = (choice for choice in recorder.choices if len(choice.tracks) >= CANDIDATES)
        cases += [_case(method, choice, truth) for choice in roomy]
        recorder.choices.clear()
    return cases


def draw_steer(rng: np.random.Generator) -> Steer:
    if rng.random() < PRESET_SHARE:
        return Steer(**_PRESETS[rng.integers(len(_PRESETS))])
    taste, *weights = rng.dirichlet(np.full(1 + len(SLIDERS), CONCENTRATION))
    signs = np.where(rng.random(len(SLIDERS)) < DOWNWARD_SHARE, -1, 1)
    signs[SLIDERS.index("smooth")] = 1
    # Past a ratio of 1 a slider leaves a handful of tracks, and the head nothing to choose.
    taste = max(taste, *weights)
    return Steer(taste=taste, **dict(zip(SLIDERS, signs * weights, strict=True)))


def fit_head(
    method: Method,
    cases: list[Case],
    rewards: PlaylistRewards,
    rng: np.random.Generator,
    progress: Progress,
) -> Head:
    weights = initial_head(rng)
    moments = ADAM.init(weights)
    for step in range(STEPS):
        batch = [cases[number] for number in rng.integers(len(cases), size=CASES)]
        sampled = [_sample(method, case, weights, rng) for case in batch]
        playlists = Playlists(*(np.stack(part, 1) for part in zip(*sampled, strict=True)))
        earned = earnings(rewards, batch, np.moveaxis(playlists.tracks, 0, -1))
        weights, moments = _step(weights, moments, playlists, earned, RATE * pace(step, STEPS))
        weights = {name: np.array(array) for name, array in weights.items()}
        progress("Training the head", (step + 1) / STEPS)
    return Head(weights)


def earnings(rewards: PlaylistRewards, cases: list[Case], tracks: Ints) -> Floats:
    """Sakurai's eq. 17 for (cases, samples, length) tracks, under each case's own weights."""
    truths = Ragged.of([case.truth for case in cases])
    truth = np.full((len(cases), truths.lengths.max()), -1)
    truth[np.arange(truth.shape[1]) < truths.lengths[:, None]] = truths.values
    raw = rewards.raw(tracks, np.array([case.choice.previous for case in cases]), truth)
    quantiles = [empirical_cdf(np.sort(raw[name], None), raw[name]) for name in ("taste", *SLIDERS)]
    weights = np.array([[1, *case.choice.ratios] for case in cases])
    return np.einsum("cr,rcs->cs", weights / np.abs(weights).sum(1, keepdims=True), quantiles)


def _case(method: Method, choice: Choice, truth: Ints) -> Case:
    spread = np.ptp(smoothness(method.scales.sound, choice.previous, choice.tracks))
    strength = np.ptp(choice.passing) / spread if spread else 0
    kept = best(choice.lasting, POOL)
    pooled = {
        name: getattr(choice, name)[kept] for name in ("tracks", "taste", "anchor", "lasting")
    }
    return Case(choice._replace(**pooled), float(strength), truth)


def _sample(method: Method, case: Case, weights: Weights, rng: np.random.Generator) -> Playlists:
    """One case's playlists, with no repeats and with the default gap between an artist's tracks."""
    choice, scales, artists = case.choice, method.scales, method.data.catalog.artists.first
    previous, steps = np.full(SAMPLES, choice.previous), []
    free_from, pool_artists = np.zeros((SAMPLES, len(choice.tracks))), artists[choice.tracks]
    samples = np.arange(SAMPLES)
    for step in range(LENGTH):
        pulls = case.smooth_strength * smoothness(scales.sound, previous, choice.tracks)
        choice = choice._replace(previous=previous, passing=pulls - REFUSED * (free_from > step))
        places, logits, evidence = Candidates.of(choice, scales)
        noisy = head_logits(np, weights, logits, evidence) + rng.gumbel(size=logits.shape)
        picks = noisy.argmax(-1)
        previous = choice.tracks[places[samples, picks]]
        same_artist = (pool_artists == artists[previous, None]) & (pool_artists >= 0)
        free_from[same_artist] = np.maximum(free_from[same_artist], step + 1 + ARTIST_GAP)
        free_from[samples, places[samples, picks]] = LENGTH
        steps.append((previous, picks, logits, evidence))
    return Playlists(*map(np.stack, zip(*steps, strict=True)))


def _loss(weights: Weights, playlists: Playlists, earned: Array) -> Array:
    logits = head_logits(jnp, weights, playlists.logits, playlists.evidence)
    taken = jnp.take_along_axis(logits, jnp.asarray(playlists.picks)[..., None], -1)[..., 0]
    # A playlist is rewarded whole, so it is one action.
    loss = reinforce_loss(taken.sum(0)[None], earned[None], 0).mean()

    chances, closed_chances = jnp.exp(logits), jnp.exp(playlists.logits)
    divergence = (chances * (logits - playlists.logits)).sum(-1).mean()
    moves = (chances - closed_chances)[..., None] * playlists.evidence[..., WEIGHTED_REWARDS]
    moved = (moves.sum(-2).mean((0, 1, 2)) ** 2).sum()
    narrowing = (chances * logits - closed_chances * playlists.logits).sum(-1).mean()
    return loss + ANCHOR * divergence + LEVEL_COST * moved + NARROWING_COST * jax.nn.relu(narrowing)


@jax.jit
def _step(
    weights: Weights, moments: Any, playlists: Playlists, earned: Array, rate: float
) -> tuple[Weights, Any]:
    return adamw(weights, moments, jax.grad(_loss)(weights, playlists, earned), rate, DECAY)
