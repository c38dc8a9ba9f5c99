"""The descriptors by which tracks sound alike. Each takes spectra of sound at unit power."""

import numpy as np

from tunehelm.audio.harmony import SIZE
from tunehelm.audio.spectra import FLOOR, FRAME_RATE, decibels, frequencies
from tunehelm.catalog.arrays import Floats

OCTAVES_HZ = (30, 120, 250, 500, 1000, 2000, 4000)  # where each begins
BASS_HZ = (10, 30, 45, 65, 95, 140, 200)
PULSES_HZ = (0.1, 0.5, 1, 2, 4, 8, 16)
FLAT_BINS = 32  # 172 Hz
# For a bin of a fine spectrum. It hides the holes that lossy codecs cut where little is heard.
FINE_FLOOR = FLOOR / 10
QUIETEST_BASS = 1e-5
COMPRESSION = 0.3  # loudness grows as this power of intensity (Stevens)


def flutter(timbres: Floats) -> Floats:
    """How much each coefficient moves from one frame to the next, as a logarithm."""
    return np.log(np.abs(np.diff(timbres, axis=0)).mean(0) + 0.02)


def tonality(fine: Floats) -> Floats:
    """For each octave, how far its peaks stand above the rest, as a logarithm."""
    edges = np.searchsorted(frequencies(SIZE), OCTAVES_HZ)
    octaves = np.split(fine + FINE_FLOOR, edges, axis=1)[1:]
    peakedness = [np.mean(np.log(it.mean(1)) - np.log(it).mean(1)) for it in octaves]
    # An empty octave is flatter than noise, whose peakedness is Euler's constant.
    return np.log(np.maximum(peakedness, np.euler_gamma))


def bass(fine: Floats) -> Floats:
    """The level of each half octave at the bottom, which mel bands lump together, in dB."""
    edges = np.searchsorted(frequencies(SIZE), BASS_HZ)
    return decibels(np.add.reduceat(fine.mean(0), edges)[:-1] + QUIETEST_BASS)


def pulse(windows: list[Floats]) -> Floats:
    """How strongly four registers swell at each of PULSES_HZ, as logarithms.

    windows: the band powers of each, as (frames, bands).
    """
    swells = []
    for bands in windows:
        loudness = (bands.reshape(len(bands), 4, -1).sum(2) + 100 * FLOOR) ** COMPRESSION
        size = max(len(bands), 256)
        power = np.abs(np.fft.rfft(loudness / loudness.mean(0) - 1, size, axis=0)) ** 2
        edges = np.searchsorted(np.fft.rfftfreq(size, 1 / FRAME_RATE), PULSES_HZ)
        swells.append(np.add.reduceat(power, edges) / (size * len(bands)))
    return np.log(np.mean(swells, 0) + 1e-5).ravel()


def attack(levels: Floats) -> Floats:
    """For eight registers, how much faster the level rises than it falls, as a logarithm."""
    steps = np.diff(levels.reshape(len(levels), 8, -1).mean(2), axis=0)
    rises, falls = (np.mean(np.maximum(sign * steps, 0) ** 2, 0) + 0.05 for sign in (1, -1))
    return np.log(rises / falls)


def intervals(shares: Floats) -> Floats:
    """Which intervals sound together, in any key. shares: (frames, 12), of each pitch class."""
    return np.abs(np.fft.rfft(shares))[:, 1:].mean(0)


def chord_change(shares: Floats) -> Floats:
    """How much the pitch classes change in about 0.2, 0.6 and 1.5 seconds."""
    return np.array([np.abs(shares - np.roll(shares, lag, 0)).sum(1).mean() for lag in (1, 3, 8)])


def noisiness(fine: Floats) -> float:
    """Flatness within narrow stretches of the spectrum, so that its slope does not count."""
    bins = fine.shape[1] // FLAT_BINS * FLAT_BINS
    stretches = fine[:, :bins].reshape(-1, FLAT_BINS) + FLOOR / 1000
    means = stretches.mean(1)
    flatness = np.exp(np.log(stretches).mean(1) + np.euler_gamma) / means
    return min(float(np.average(flatness, weights=np.sqrt(means))), 1)


def brightness(spectra: Floats) -> float:
    amplitudes = np.sqrt(spectra.mean(0))
    return float(amplitudes @ frequencies() / (amplitudes.sum() + FLOOR))
