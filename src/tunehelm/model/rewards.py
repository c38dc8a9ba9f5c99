"""What the sliders measure: Sakurai's rewards, and their empirical distribution functions."""

import numpy as np

from tunehelm.catalog.arrays import Floats


def standardised(values: Floats) -> Floats:
    """Each column with mean 0 and deviation 1. A missing value, or a constant column, gives 0."""
    known = np.isfinite(values)
    counts = np.maximum(known.sum(0), 1)
    centred = np.where(known, values - np.where(known, values, 0).sum(0) / counts, 0)
    deviation = np.sqrt((centred**2).sum(0) / counts)
    return (centred / np.where(deviation > 1e-9, deviation, np.inf)).astype(np.float32)


def unit_length(vectors: Floats) -> Floats:
    """Each row scaled to length 1; a zero row stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def empirical_cdf(reference: Floats, values: Floats) -> Floats:
    """The share of the sorted `reference` below each value, ties counting half. NaN gives 0.5."""
    if not len(reference):
        return np.full(np.shape(values), 0.5, np.float32)
    ranks = np.searchsorted(reference, values, "left") + np.searchsorted(reference, values, "right")
    return np.where(np.isnan(values), 0.5, ranks / (2 * len(reference))).astype(np.float32)
