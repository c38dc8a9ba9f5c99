"""Short-time spectra, mel bands and timbre."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tunehelm.audio.decoding import RATE
from tunehelm.catalog.arrays import Floats

SIZE, HOP = 1024, 512
FRAME_RATE = RATE / HOP
BANDS = 40
# What lies higher depends more on the codec and the sample rate than on the music.
LOWEST_HZ, HIGHEST_HZ = 30, 7800
# Of the track's mean power. Codecs and dither differ in what is quieter than this.
FLOOR = 1e-7


def power_spectra(samples: Floats, size: int = SIZE, hop: int = HOP) -> Floats:
    """As (frames, bins), up to HIGHEST_HZ. A frame's bins add up to its mean power."""
    if len(samples) < size + hop:  # a change takes two frames
        samples = np.pad(samples, (0, size + hop - len(samples)))
    frames = sliding_window_view(samples, size)[::hop] * _window(size)
    # With a norm, NumPy keeps to single precision, which is three times faster.
    spectra = np.fft.rfft(frames, norm="forward")[:, : len(frequencies(size))]
    return np.square(spectra.real) + np.square(spectra.imag)


@cache
def frequencies(size: int = SIZE) -> Floats:
    return np.arange(0, HIGHEST_HZ, RATE / size, dtype=np.float32)


def band_powers(spectra: Floats) -> Floats:
    """As (frames, BANDS), on the mel scale."""
    return spectra @ _mel_filters() + FLOOR


def decibels(power: Floats) -> Floats:
    return 10 * np.log10(power + FLOOR)


def timbre(levels: Floats, count: int) -> Floats:
    """Cepstral coefficients 1 to `count` of (..., BANDS) levels, in dB. The 0th is loudness."""
    return levels @ _cosines(count)


@cache
def _window(size: int) -> Floats:
    window = np.hanning(size + 1)[:-1]
    return (window * np.sqrt(2 / np.mean(window**2))).astype(np.float32)


@cache
def _mel_filters() -> Floats:
    edges = np.geomspace(700 + LOWEST_HZ, 700 + HIGHEST_HZ, BANDS + 2) - 700
    triangles = [np.interp(frequencies(), edges[at : at + 3], [0, 1, 0]) for at in range(BANDS)]
    return np.stack(triangles, 1).astype(np.float32)


@cache
def _cosines(count: int) -> Floats:
    angles = np.outer(np.arange(BANDS) + 0.5, np.arange(1, count + 1)) * np.pi / BANDS
    return (np.cos(angles) * np.sqrt(2) / BANDS).astype(np.float32)
