"""One space for the sound of all tracks, whether it comes from a table's columns or from analysis.

The two sources measure different things, so they never share an axis. Each keeps its own angles
exactly, and the columns' space is tilted towards the other only as far as the two agree.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.model.measured import by_track, shared_ranks
from tunehelm.model.rewards import standardised, unit_length
from tunehelm.model.sound_vectors import sound_vectors

# Fitted models read this many features, whichever source a library has then or later.
FEATURES = len(ACOUSTIC_COLUMNS)
# With fewer tracks that have both sources, a map between them would be mostly noise.
FEWEST_IN_BOTH = 24
RIDGE = 10
# A value this many ranges beyond the other tracks' is a mistake, and would flatten its column.
WILD_RANGES, FEWEST_TO_TELL = 3, 20


@dataclass(frozen=True)
class Sources:
    """Each track's sound by each source, at the same mean length. A row of zeros is unknown."""

    columns: Floats
    analysis: Floats  # no width at all if nothing is analysed
    in_columns: Bools
    in_analysis: Bools

    @classmethod
    def of(cls, data: Dataset) -> Self:
        columns = np.stack([_tamed(data.catalog.number(name)) for name in ACOUSTIC_COLUMNS], 1)
        columns, analysis = standardised(columns), _analysis(data)
        return cls(columns, analysis, placed(columns), placed(analysis))

    @property
    def in_both(self) -> Bools:
        return self.in_columns & self.in_analysis

    @property
    def overlap(self) -> bool:
        """Whether enough tracks have both sources to learn how one maps to the other."""
        return bool(self.in_both.sum() >= FEWEST_IN_BOTH)

    @property
    def placed_by_analysis(self) -> Bools:
        """A track that has both is placed by the source that more tracks have."""
        if self.in_analysis.sum() >= self.in_columns.sum():
            return self.in_analysis
        return self.in_analysis & ~self.in_columns

    def points(self, data: Dataset) -> Floats:
        """Every track in the one space."""
        by_analysis = self.placed_by_analysis
        if not by_analysis.any():
            return self.columns
        if not (self.in_columns & ~by_analysis).any():
            return self.analysis
        # The part of the columns that analysis does not explain goes on axes of its own.
        into, agreement, out_of = np.linalg.svd(self._map(data), full_matrices=False)
        tilt = (into * agreement.clip(max=1)) @ out_of
        rest = np.eye(FEATURES) - (into * (1 - np.sqrt(1 - agreement.clip(max=1) ** 2))) @ into.T
        points = self.columns @ np.hstack([tilt, rest], dtype=np.float32)
        points[by_analysis] = np.pad(self.analysis[by_analysis], ((0, 0), (0, FEATURES)))
        return points

    def _map(self, data: Dataset) -> Floats:
        """Ridge regression from the columns to the analysis."""
        fitted_on = self.in_both if self.overlap else self.in_columns
        columns = self.columns[fitted_on]
        if self.overlap:
            analysis = self.analysis[fitted_on]
        else:
            # What the analysis would probably say, given the measures that both sources have.
            shared = standardised(shared_ranks(data))
            guess = _ridge(shared[self.in_analysis], self.analysis[self.in_analysis])
            analysis = shared[fitted_on] @ guess
        return _ridge(columns, analysis)


def placed(points: Floats) -> Bools:
    """Which rows are known."""
    return np.count_nonzero(points, axis=1) > 0


def sound_points(data: Dataset) -> Floats:
    return Sources.of(data).points(data)


def sound_directions(data: Dataset) -> Floats:
    """Rows whose dot product is the acoustic cosine (Sakurai 2022, eq. 13); zero if unknown."""
    return unit_length(sound_points(data))


def sound_features(points: Floats) -> Floats:
    """(tracks, FEATURES): the standardised columns, or else the main axes of the wider space."""
    if points.shape[1] == FEATURES:
        return points
    axes = np.linalg.eigh(points.T @ points)[1][:, : -FEATURES - 1 : -1]
    # An axis has no sign of its own, and one more track must not turn it round.
    axes *= np.sign(axes[np.abs(axes).argmax(0), np.arange(FEATURES)])
    return _at_column_length(points @ axes)


def _analysis(data: Dataset) -> Floats:
    if data.sounds is None or not len(data.sounds.body):
        return np.zeros((len(data.catalog), 0), np.float32)
    return _at_column_length(by_track(data, sound_vectors(data.sounds), missing=0))


def _at_column_length(vectors: Floats) -> Floats:
    squares = np.einsum("ij,ij->i", vectors, vectors)
    typical = np.median(squares[squares > 0]) if squares.any() else 1
    return (vectors * np.sqrt(FEATURES / typical)).astype(np.float32)


def _ridge(inputs: Floats, outputs: Floats) -> Floats:
    return np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1]), inputs.T @ outputs)


def _tamed(values: Floats) -> Floats:
    known = values[np.isfinite(values)]
    if len(known) < FEWEST_TO_TELL:
        return values
    trimmed = len(known) // 200 + 1
    low, high = np.partition(known, [trimmed, -1 - trimmed])[[trimmed, -1 - trimmed]]
    margin = WILD_RANGES * (high - low)
    return values.clip(low - margin, high + margin) if margin else values
