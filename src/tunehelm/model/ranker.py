"""A small network that corrects each candidate's first-stage score from its evidence."""

from types import ModuleType

import numpy as np

from tunehelm.model.policy import Array, Weights

WIDTHS = 48, 32


def initial_ranker(rng: np.random.Generator, inputs: int) -> Weights:
    """The outputs start at zero, so an untrained ranker corrects nothing."""
    first, second = WIDTHS
    return {
        "first": rng.standard_normal((inputs, first), np.float32) / inputs**0.5,
        "first_bias": np.zeros(first, np.float32),
        "second": rng.standard_normal((first, second), np.float32) / first**0.5,
        "second_bias": np.zeros(second, np.float32),
        "out": np.zeros(second, np.float32),
        "direct": np.zeros(inputs, np.float32),
    }


def correction(xp: ModuleType, weights: Weights, evidence: Array) -> Array:
    """evidence: (..., inputs), which `weights["centre"]` and `weights["scale"]` standardise."""
    inputs = (evidence - weights["centre"]) * weights["scale"]
    hidden = xp.maximum(inputs @ weights["first"] + weights["first_bias"], 0)
    hidden = xp.maximum(hidden @ weights["second"] + weights["second_bias"], 0)
    return hidden @ weights["out"] + inputs @ weights["direct"]
