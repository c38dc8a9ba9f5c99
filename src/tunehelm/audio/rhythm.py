"""Tempo and beat strength, from how onsets recur."""

from typing import NamedTuple

import numpy as np

from tunehelm.audio.spectra import FRAME_RATE
from tunehelm.catalog.arrays import Floats

TEMPOS = np.geomspace(50, 210, 600)
# Of tempos that fit equally, listeners tap the one nearest to this.
USUAL_TEMPO, USUAL_OCTAVES = 120, 1.2
BEATS = 4  # a tempo must fit at each of this many multiples of its period
WEAKEST_BEAT = 0.15
# Onsets that vary less than this are the ripple of a steady sound.
STEADY = 0.03
RECENT = 4  # frames that an onset must top, which the beating of close partials does not
ENERGY_WEIGHT = 0.25
AMPLE_ENERGY = 0.2  # of the most at any rate; more would only favour the fastest notes
DRIFT = 0.04  # of the tempo, between windows
PADDED = 2048  # frames: twice the longest window, so that the autocorrelation does not wrap
FINER = 4  # lags in a frame


class Rhythm(NamedTuple):
    tempo: float  # NaN where there is no beat
    strength: float
    periods: Floats  # of the beat in each window, in seconds; empty where there is none


def rhythm(windows: list[Floats]) -> Rhythm:
    """windows: the band powers of each, as (frames, bands)."""
    onsets = [_onsets(bands) for bands in windows if len(bands) > 2 * FRAME_RATE]
    if not onsets:
        return Rhythm(np.nan, 0, np.zeros(0))
    spectra = np.array([np.abs(np.fft.rfft(each, PADDED)) ** 2 / len(each) for each in onsets])
    fits = np.array(
        [_fits(spectrum, len(it)) for spectrum, it in zip(spectra, onsets, strict=True)]
    )
    # Half the tempo fits as well as the tempo does, but has less of the onsets' energy.
    energy = np.interp(TEMPOS / 60, np.fft.rfftfreq(PADDED, 1 / FRAME_RATE), spectra.mean(0))
    energy = np.minimum(energy, AMPLE_ENERGY * spectra.mean(0).max())
    usual = np.exp(-0.5 * (np.log2(TEMPOS / USUAL_TEMPO) / USUAL_OCTAVES) ** 2)
    rough = TEMPOS[np.argmax(fits.mean(0) * energy**ENERGY_WEIGHT * usual)]
    # Players drift, so each window has its own tempo near the common one.
    near = np.abs(np.log(TEMPOS / rough)) < DRIFT
    tempos = TEMPOS[near][fits[:, near].argmax(1)]
    strength = float(np.clip(fits.mean(0)[near].max(), 0, 1))
    if strength < WEAKEST_BEAT:
        return Rhythm(np.nan, strength, np.zeros(0))
    return Rhythm(float(np.median(tempos)), strength, 60 / tempos)


def _onsets(bands: Floats) -> Floats:
    """How much louder each frame is than those just before, less the local mean of that."""
    loudness = np.sqrt(bands)
    before = np.max([loudness[RECENT - lag : -lag] for lag in range(1, RECENT + 1)], 0)
    rises = np.maximum(loudness[RECENT:] - before, 0).sum(1) / loudness.sum(1).mean()
    # Smoothing makes the result depend less on where in a frame an onset falls.
    rises = np.convolve(rises - rises.mean(), [0.25, 0.5, 0.25], "same")
    return rises - np.convolve(rises, np.hanning(65) / 32, "same")


def _fits(spectrum: Floats, frames: int) -> Floats:
    """For each of TEMPOS, the onsets' mean autocorrelation at its first few beats."""
    covariance = np.fft.irfft(spectrum, PADDED * FINER) * FINER
    lags = np.outer(60 * FRAME_RATE / TEMPOS, np.arange(1, BEATS + 1))
    overlap = np.maximum(1 - lags / frames, 0)
    at_beats = covariance[np.rint(lags * FINER).astype(int)]
    return at_beats.sum(1) / overlap.sum(1) / (covariance[0] + STEADY**2)
