"""What analysis heard in each track."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tunehelm.catalog.arrays import Bools, Floats, Ints

# Raise it whenever a descriptor changes: results of another version are ignored, and redone.
VERSION = 5

NAMED = (
    "tempo",  # beats a minute; NaN where there is no beat
    "beat_strength",  # from 0 to 1: how regularly the onsets recur
    "loudness",  # mean power, in dB below full scale
    "dynamics",  # dB from the quiet moments to the loud ones
    "brightness",  # the spectral centroid, in Hz
    "noisiness",  # spectral flatness, from 0 for pure tones to 1 for noise
    "key",  # 0 for C to 11 for B; NaN where nothing is pitched
    "mode",  # 1 for major, 0 for minor; NaN with the key
)
TIMBRES = 12
FRAMES = 72
FRAME_STEP = 0.25  # dB in one unit of `frames`

# None of these depends on the volume. `audio/texture.py` says what they are.
BODY = np.dtype(
    [
        ("timbre", "<f4", TIMBRES),
        ("flutter", "<f4", TIMBRES),
        ("tonality", "<f4", 7),
        ("bass", "<f4", 6),
        ("pulse", "<f4", 28),
        ("attack", "<f4", 8),
        ("intervals", "<f4", 6),
        ("chord_change", "<f4", 3),
        ("beat_strength", "<f4", 1),
    ]
)
# One track's analysis, as it is stored.
RECORD = np.dtype(
    [
        ("body", "<f4", BODY.itemsize // 4),
        ("starts", "<f4", TIMBRES + 1),
        ("ends", "<f4", TIMBRES + 1),
        ("named", "<f4", len(NAMED)),
        ("dj_mc", "<f4", 34),
        ("frames", "i1", (TIMBRES, FRAMES)),
    ]
)


class Fault(StrEnum):
    """What was wrong with a track's audio."""

    DAMAGED = "damaged"  # the only one with descriptors, which come from what did decode
    SILENT = "silent"
    UNDECODABLE = "undecodable"
    PROTECTED = "protected"
    CRASHED = "crashed"
    TIMED_OUT = "timed_out"
    MISSING = "missing"
    UNREADABLE = "unreadable"


# A time-out may be a slow disk's doing, so it says nothing against the track.
UNFIT = (Fault.SILENT, Fault.UNDECODABLE, Fault.PROTECTED, Fault.CRASHED)
OUT_OF_REACH = (Fault.MISSING, Fault.UNREADABLE)


@dataclass(frozen=True)
class Sounds:
    """`rows` and `unfit` have a row for each track; the rest, for each analysed track."""

    rows: Ints  # the track's row in the other arrays, or -1
    unfit: Bools  # silent, or not decodable: no mix should hold it
    body: Floats  # descriptors of the whole track: BODY, flattened
    starts: Floats  # of its first seconds: timbre, then level against the whole track, in dB
    ends: Floats  # of its last seconds, in the same columns as `starts`
    named: dict[str, Floats]  # by NAMED
    frames: Ints  # (analysed, TIMBRES, FRAMES): timbre over time, in units of FRAME_STEP
    dj_mc: Floats  # Liebman's 34 descriptors, in his order; NaN for tempo where there is no beat

    @classmethod
    def of(cls, records: NDArray[Any], rows: Ints, unfit: Bools) -> Self:
        """From an array of RECORD."""
        columns = {name: np.ascontiguousarray(records[name]) for name in RECORD.names or ()}
        named = dict(zip(NAMED, columns.pop("named").T.copy(), strict=True))
        return cls(rows, unfit, named=named, **columns)


class Analysis(NamedTuple):
    """The outcome for one track."""

    record: bytes | None = None  # one RECORD
    digest: str = ""  # of some of the decoded audio, so that tags do not change it
    fault: Fault | None = None
    detail: str = ""  # the decoder's or the system's own words
