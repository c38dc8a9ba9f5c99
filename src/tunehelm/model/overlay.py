"""Carry learned vectors over to a catalogue that has changed since they were fitted."""

from dataclasses import replace

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.tracks import Catalog, Labels
from tunehelm.model.policy import Policy

# Among a policy's weights: the map from `ByEar.vectors` to their part of its track vectors.
BY_EAR = "by_ear"


def carried_over(vectors: Floats, old_rows: Ints, catalog: Catalog) -> Floats:
    """A vector for each track of `catalog`, given its row in `vectors` or -1 if it is new.

    A new track takes the mean of its artists' known tracks, else of its genres', else of all.
    """
    known = old_rows >= 0
    carried = np.where(known[:, None], vectors[old_rows], vectors.mean(0))
    for labels in catalog.genres, catalog.artists:
        tracks, means = _means_by_label(carried, known, labels)
        carried[tracks] = means
    return carried


def carried_policy(
    policy: Policy, old_rows: Ints, catalog: Catalog, by_ear_before: Floats, by_ear: Floats
) -> Policy:
    """The part of a vector that comes from sound is each track's own, as it sounds now."""
    into = policy.weights[BY_EAR]
    vectors = carried_over(policy.vectors - by_ear_before @ into, old_rows, catalog)
    return replace(policy, vectors=vectors + by_ear @ into)


def _means_by_label(vectors: Floats, known: Bools, labels: Labels) -> tuple[Ints, Floats]:
    """The new tracks that share a label with known ones, and the mean of those labels' means."""
    matrix, new = labels.of_track.matrix(len(labels)), np.flatnonzero(~known)
    sizes = matrix.T @ known.astype(np.float32)
    label_means = matrix.T @ (vectors * known[:, None]) / np.maximum(sizes, 1)[:, None]
    shared = matrix[new] @ (sizes > 0).astype(np.float32)
    new, shared = new[shared > 0], shared[shared > 0]
    return new, matrix[new] @ label_means / shared[:, None]
