"""The Million Song Dataset's timbre over time, which is never mixed with our own analysis."""

from dataclasses import dataclass

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.sounds import TIMBRES

SEGMENTS = 500  # as Wang 2020 reads
# The data set's units in one step of `frames`. The first is a loudness, and has a narrow range.
TIMBRE_STEPS = np.array([0.5] + [2.0] * (TIMBRES - 1))


@dataclass(frozen=True)
class Timbres:
    rows: Ints  # each track's row of `frames`, or -1
    frames: Ints  # (songs, TIMBRES, SEGMENTS), in units of TIMBRE_STEPS
