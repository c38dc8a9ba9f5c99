"""From a track's excerpts to its record."""

import numpy as np

from tunehelm.audio import harmony, texture
from tunehelm.audio.excerpts import Excerpts
from tunehelm.audio.rhythm import rhythm
from tunehelm.audio.spectra import FLOOR, band_powers, decibels, power_spectra, timbre
from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.sounds import BODY, FRAME_STEP, FRAMES, NAMED, RECORD, TIMBRES

# Frames in a moment: 186 ms, about as long as a segment of the Million Song Dataset.
MOMENT = 8


def describe(heard: Excerpts) -> bytes:
    """One RECORD. Everything but loudness is measured after scaling to unit power."""
    level = float(np.sqrt(np.mean([window.var() for window in heard.windows])))
    windows = [_scaled(window, level) for window in heard.windows]
    each_spectra = [power_spectra(window) for window in windows]
    each_bands = [band_powers(spectra) for spectra in each_spectra]
    spectra, bands = np.concatenate(each_spectra), np.concatenate(each_bands)
    fine = np.concatenate([power_spectra(it, harmony.SIZE, harmony.SIZE) for it in windows])
    chroma, pitched = harmony.pitch_classes(fine)
    shares, levels = chroma / (chroma.sum(1, keepdims=True) + FLOOR), decibels(bands)
    beat, timbres = rhythm(each_bands), timbre(levels, TIMBRES)
    loudness = 20 * np.log10(level)
    moments = decibels(_moments(spectra.sum(1)))
    key, mode = harmony.key_and_mode(chroma, pitched)
    named = {
        "tempo": beat.tempo,
        "beat_strength": beat.strength,
        "loudness": loudness,
        "dynamics": np.ptp(np.percentile(moments, [10, 95])),
        "brightness": texture.brightness(spectra),
        "noisiness": texture.noisiness(fine),
        "key": key,
        "mode": mode,
    }
    body = {
        "timbre": timbres.mean(0),
        "flutter": texture.flutter(timbres),
        "tonality": texture.tonality(fine),
        "bass": texture.bass(fine),
        "pulse": texture.pulse(each_bands),
        "attack": texture.attack(levels),
        "intervals": texture.intervals(shares),
        "chord_change": texture.chord_change(shares),
        "beat_strength": beat.strength,
    }
    record = np.zeros((), RECORD)
    record["named"] = [named[name] for name in NAMED]
    record["body"] = np.hstack([body[name] for name in BODY.names or ()])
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
