"""Pitch classes, key and mode."""

import numpy as np

from tunehelm.audio.decoding import RATE
from tunehelm.audio.spectra import frequencies
from tunehelm.catalog.arrays import Floats

SIZE = 4096  # fine enough to tell semitones apart in the bass
LOWEST_HZ, HIGHEST_HZ = 60, 2100
MIDDLE_C_HZ = 261.626
# A partial has this many times the power of the bins on either side of its peak.
PROMINENCE = 20
LEAST_PITCHED = 0.1  # the share of the power that partials must have for there to be a key

# How often each degree of the scale sounds in a minor and a major key (Temperley 2007).
PROFILES = np.array(
    [
        [0.712, 0.084, 0.474, 0.618, 0.049, 0.460, 0.105, 0.747, 0.404, 0.067, 0.133, 0.330],
        [0.748, 0.060, 0.488, 0.082, 0.670, 0.460, 0.096, 0.715, 0.104, 0.366, 0.057, 0.400],
    ]
)


def pitch_classes(spectra: Floats) -> tuple[Floats, float]:
    """The partials' amplitude by class, as (frames, 12) from C; and their share of the power.

    spectra: (frames, bins), of SIZE samples each.
    """
    low, high = np.searchsorted(frequencies(SIZE), [LOWEST_HZ, HIGHEST_HZ])

    def beside(offset: int) -> Floats:
        return spectra[:, low + offset : high + offset]

    power = beside(0)
    around = np.minimum(beside(-3) + beside(-4), beside(3) + beside(4)) / 2
    peaks = (power > beside(-1)) & (power >= beside(1)) & (power > PROMINENCE * around + 1e-5)
    frames, bins = np.nonzero(peaks)
    before, at, after = (beside(offset)[frames, bins] for offset in (-1, 0, 1))
    # The top of a parabola through three log powers lies between the bins.
    rise, fall = np.log(at / (before + 1e-12)), np.log(at / (after + 1e-12))
    hertz = (low + bins + (rise - fall) / (2 * (rise + fall) + 1e-9)) * RATE / SIZE
    semitones, amplitudes = 12 * np.log2(hertz / MIDDLE_C_HZ), np.sqrt(before + at + after)
    tuning = np.angle(np.sum(amplitudes * np.exp(2j * np.pi * semitones))) / (2 * np.pi)
    classes = np.rint(semitones - tuning).astype(int) % 12
    chroma = np.bincount(frames * 12 + classes, amplitudes, 12 * len(spectra)).reshape(-1, 12)
    return chroma.astype(np.float32), float(np.sum(amplitudes**2) / (spectra.sum() + 1e-9))


def key_and_mode(chroma: Floats, pitched: float) -> tuple[float, float]:
    """The key from 0 for C, and 1 for major or 0 for minor. NaN where too little is pitched."""
    if pitched < LEAST_PITCHED:
        return np.nan, np.nan
    profiles = PROFILES - PROFILES.mean(1, keepdims=True)
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    from_each_tonic = chroma.sum(0)[np.add.outer(np.arange(12), np.arange(12)) % 12]
    key, mode = divmod(int(np.argmax(from_each_tonic @ profiles.T)), 2)
    return key, mode
