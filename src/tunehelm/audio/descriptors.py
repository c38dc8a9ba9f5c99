"""From a track's excerpts to its record."""

import numpy as np

from tunehelm.audio import harmony
from tunehelm.audio.excerpts import Excerpts
from tunehelm.audio.rhythm import rhythm
from tunehelm.audio.spectra import FLOOR, band_powers, decibels, frequencies, power_spectra, timbre
from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.sounds import FRAME_STEP, FRAMES, NAMED, RECORD, TIMBRES

# Frames in a moment: 186 ms, about as long as a segment of the Million Song Dataset.
MOMENT = 8
FLAT_BINS = 32  # 172 Hz


def describe(heard: Excerpts) -> bytes:
    """One RECORD. Everything but loudness is measured after scaling to unit power."""
    level = float(np.sqrt(np.mean([window.var() for window in heard.windows])))
    windows = [_scaled(window, level) for window in heard.windows]
    each_spectra = [power_spectra(window) for window in windows]
    each_bands = [band_powers(spectra) for spectra in each_spectra]
    spectra, bands = np.concatenate(each_spectra), np.concatenate(each_bands)
    fine = np.concatenate([power_spectra(it, harmony.SIZE, harmony.SIZE) for it in windows])
    chroma, pitched = harmony.pitch_classes(fine)
    beat, timbres = rhythm(each_bands), timbre(decibels(bands), TIMBRES)
    loudness = 20 * np.log10(level)
    moments = decibels(_moments(spectra.sum(1)))
    key, mode = harmony.key_and_mode(chroma, pitched)
    named = {
        "tempo": beat.tempo,
        "beat_strength": beat.strength,
        "loudness": loudness,
        "dynamics": np.ptp(np.percentile(moments, [10, 95])),
        "brightness": _brightness(spectra),
        "noisiness": _noisiness(fine),
        "key": key,
        "mode": mode,
    }
    record = np.zeros((), RECORD)
    record["named"] = [named[name] for name in NAMED]
    record["body"] = np.concatenate([timbres.mean(0), timbres.std(0)])
    record["starts"], record["ends"] = (
        _edge(_scaled(it, level)) for it in (heard.start, heard.end)
    )
    record["dj_mc"] = _dj_mc(beat.periods, moments + loudness, chroma, timbres)
    # A short track's moments are repeated to fill the frames.
    steps = np.resize(_moments(timbres), (FRAMES, TIMBRES)).T / FRAME_STEP
    record["frames"] = np.rint(steps).clip(-127, 127)
    return record.tobytes()


def _scaled(samples: Floats, level: float) -> Floats:
    return (samples - samples.mean()) / np.float32(level)


def _moments(frames: Floats) -> Floats:
    """The mean of each MOMENT of frames."""
    size = min(MOMENT, len(frames))
    return frames[: len(frames) // size * size].reshape(-1, size, *frames.shape[1:]).mean(1)


def _brightness(spectra: Floats) -> float:
    amplitudes = np.sqrt(spectra.mean(0))
    return float(amplitudes @ frequencies() / (amplitudes.sum() + FLOOR))


def _noisiness(fine: Floats) -> float:
    """Flatness within narrow stretches of the spectrum, so that its slope does not count."""
    bins = fine.shape[1] // FLAT_BINS * FLAT_BINS
    stretches = fine[:, :bins].reshape(-1, FLAT_BINS) + FLOOR / 1000
    means = stretches.mean(1)
    # The geometric mean of noise's powers is this share of their mean.
    flatness = np.exp(np.log(stretches).mean(1)) / means / np.exp(-np.euler_gamma)
    return min(float(np.average(flatness, weights=np.sqrt(means))), 1)


def _edge(samples: Floats) -> Floats:
    """Timbre is measured at the edge's own level, so that a fade does not change it."""
    level = float(samples.std()) + FLOOR
    levels = decibels(band_powers(power_spectra(_scaled(samples, level)).mean(0)))
    return np.append(timbre(levels, TIMBRES), 20 * np.log10(level))


def _dj_mc(periods: Floats, loudness: Floats, chroma: Floats, timbres: Floats) -> Floats:
    """The 34 descriptors of Liebman, Saar-Tsechansky and Stone 2015."""

    def spread(values: Floats) -> list[float]:
        if not len(values):
            return [np.nan] * 4
        return [*np.percentile(values, [10, 90]), values.mean(), values.var()]

    # As in the Million Song Dataset, a frame's strongest pitch class counts as 1.
    pitches = (chroma / (chroma.max(1, keepdims=True) + FLOOR)).mean(0)
    means = timbres.mean(0)
    return np.hstack(
        [spread(periods), spread(loudness), pitches, pitches.var(), means, means.var()]
    )
