"""The head: one small network, for every setting of smooth, popular and recent.

It shares out again the probability that steering in closed form gives to its best candidates.
"""

from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best, log_softmax, softmax
from tunehelm.model.policy import Array, Weights
from tunehelm.model.scales import COSINE_STEP, Scales, Sound

SLIDERS = "smooth", "popular", "recent"
CANDIDATES = 48
WIDTH = 16
INPUTS = 13
# The last inputs: each reward times its slider's weight, and then the weights.
WEIGHTED_REWARDS, SLIDER_WEIGHTS = slice(7, 10), slice(10, 13)
# The look-ahead asks how close a candidate sounds to this many of the mix's likeliest tracks.
SUCCESSORS, CLOSENESS = 32, 8
# Log-probabilities are inputs in this unit, and no lower than minus three of it.
LOG_UNIT = 4


class Choice(NamedTuple):
    """One step of a mix, as the closed form has it. There is a value for each allowed track.

    `previous` and `passing` may have a leading axis, for several playlists at once.
    """

    ratios: Floats  # of each of `SLIDERS` to taste
    previous: int | Ints
    tracks: Ints
    taste: Floats
    anchor: Floats  # the part of taste that the seeds fixed
    lasting: Floats  # the logits, with the pulls that are the same after any track
    passing: Floats  # the other pulls


class Candidates(NamedTuple):
    places: Ints  # in `Choice.tracks`
    logits: Floats  # the closed form's, as log-probabilities among the candidates
    evidence: Floats  # (..., candidates, inputs)

    @classmethod
    def of(cls, choice: Choice, scales: Scales) -> "Candidates":
        closed, count = choice.lasting + choice.passing, min(CANDIDATES, len(choice.tracks))
        places = closed.argpartition(-count)[..., -count:]
        logits, tracks = log_softmax(np.take_along_axis(closed, places, -1)), choice.tracks[places]
        rewards = (
            smoothness(scales.sound, choice.previous, tracks),
            *(of.scale.rewards[of.levels[tracks]] for of in (scales.popularity, scales.year)),
        )
        tastes = choice.taste, 2 * (choice.anchor - choice.anchor.max())
        weights = choice.ratios / (1 + np.abs(choice.ratios).sum())
        # The factors give every input a spread of about 1.
        columns = [
            *(np.maximum(x / LOG_UNIT, -3) + 1 for x in (logits, *(t[places] for t in tastes))),
            _look_ahead(scales.sound, choice, tracks),
            *(4 * (reward - 0.5) for reward in rewards),
            *(8 * weight * (reward - 0.5) for weight, reward in zip(weights, rewards, strict=True)),
            *(3 * weights),
        ]
        return cls(places, logits, np.stack(np.broadcast_arrays(*columns), -1, dtype=np.float32))


@dataclass(frozen=True)
class Head:
    weights: dict[str, Floats]

    def shifts(self, choice: Choice, scales: Scales) -> Floats:
        """What to add to each track's logit. The candidates keep their total probability."""
        places, logits, evidence = Candidates.of(choice, scales)
        shifts = np.zeros(len(choice.tracks))
        shifts[places] = head_logits(np, self.weights, logits, evidence) - logits
        return shifts


@dataclass(frozen=True)
class Verdict:
    """How a head did beside the closed form, on held-out lists."""

    # For each measure, the head's mean over the closed form's at equal attribute levels, minus 1.
    gains: dict[str, float]
    monotone: bool
    lists: int

    @property
    def passed(self) -> bool:
        return self.monotone and min(self.gains.values()) >= 0


def initial_head(rng: np.random.Generator) -> Weights:
    """The outputs start at zero, so training starts from the closed form."""
    return {
        "hidden": rng.standard_normal((INPUTS, WIDTH), np.float32) / INPUTS**0.5,
        "bias": np.zeros(WIDTH, np.float32),
        "out": np.zeros(WIDTH, np.float32),
        "direct": np.zeros(INPUTS, np.float32),
    }


def head_logits(xp: ModuleType, weights: Weights, logits: Array, evidence: Array) -> Array:
    """Log-probabilities among the candidates. The head fades out as the sliders near zero."""
    hidden = xp.maximum(evidence @ weights["hidden"] + weights["bias"], 0)
    steering = xp.abs(evidence[..., SLIDER_WEIGHTS]).sum(-1)
    logits = logits + steering * (hidden @ weights["out"] + evidence @ weights["direct"])
    logits = logits - logits.max(-1, keepdims=True)
    return logits - xp.log(xp.exp(logits).sum(-1, keepdims=True))


def smoothness(sound: Sound, previous: int | Ints, tracks: Ints) -> Floats:
    """The CDF of each track's cosine with `previous`, which has one axis fewer than the result."""
    cosines = (sound.directions[tracks] @ sound.directions[previous][..., None])[..., 0]
    return sound.scale.rewards.take(((cosines + 1) / COSINE_STEP + 1.5).astype(int))


def _look_ahead(sound: Sound, choice: Choice, tracks: Ints) -> Floats:
    """A soft maximum of the cosine with a likely successor: high where a smooth path goes on."""
    likely = best(choice.lasting, SUCCESSORS)
    successors = choice.tracks[likely]
    cosines = sound.directions[tracks] @ sound.directions[successors].T
    nearness = np.exp(CLOSENESS * (cosines - 1)) * (tracks[..., None] != successors)
    return 2 * np.log(nearness @ softmax(choice.taste[likely]) + 1e-6) / CLOSENESS + 1
