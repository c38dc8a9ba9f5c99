"""Choosing the few seconds of a track that stand for it."""

from typing import NamedTuple

import numpy as np

from tunehelm.audio.decoding import RATE, Reader
from tunehelm.catalog.arrays import Floats

WINDOWS, WINDOW_SECONDS = 3, 4.5
EDGE_SECONDS = 2.0
WHOLE_SECONDS = WINDOWS * WINDOW_SECONDS + 2 * EDGE_SECONDS  # no longer than this, all is read
# Where windows are centred, as shares of the track. The later ones replace any that are silent.
PLACES = (4 / 8, 2 / 8, 6 / 8, 3 / 8, 5 / 8, 1 / 8, 7 / 8, 0, 1, *np.arange(1, 16, 2) / 16)

SILENCE = 10 ** (-75 / 20)  # of full scale; dither on a CD is 20 dB under this
FADED = 10 ** (-40 / 20)  # of the track's own level, under which it has not begun or has ended
BLOCK = 512  # samples whose level is judged together
PROBE_SECONDS, STEP_SECONDS = 0.1, 1.0
OVERRUN_SECONDS = 30.0  # how far past its stated length a file is followed


class Excerpts(NamedTuple):
    windows: list[Floats]  # in order of time
    start: Floats
    end: Floats


def middle(reader: Reader) -> Floats:
    """The first thing that is read of a track."""
    if reader.duration <= WHOLE_SECONDS:
        return reader.read(0, reader.duration + OVERRUN_SECONDS)
    return reader.read(_window_start(reader, PLACES[0]), WINDOW_SECONDS)


def excerpts(reader: Reader, first: Floats) -> Excerpts | None:
    """None for a silent track. `first` is its `middle`."""
    edge = round(EDGE_SECONDS * RATE)
    if reader.duration <= WHOLE_SECONDS:
        if not len(sound := _trimmed(first, SILENCE)):
            return None
        sound = _trimmed(first, FADED * float(sound.std()))
        return Excerpts([sound], sound[:edge], sound[-edge:])
    if not (found := _windows(reader, first)):
        return None
    windows = [found[time] for time in sorted(found)]
    floor = FADED * float(np.mean([window.std() for window in windows]))
    silent, audible = _boundary(reader, floor, 0, min(found) + WINDOW_SECONDS)
    start = _trimmed(reader.read(silent, audible - silent + EDGE_SECONDS), floor)
    last = reader.duration - PROBE_SECONDS
    silent, audible = _boundary(reader, floor, last, max(found))
    after = OVERRUN_SECONDS if silent == last else silent - audible + PROBE_SECONDS
    end = _trimmed(reader.read(audible - EDGE_SECONDS, EDGE_SECONDS + after), floor)
    # Isolated sounds in long silence can slip between the probes.
    start, end = start if len(start) else windows[0], end if len(end) else windows[-1]
    return Excerpts(windows, start[:edge], end[-edge:])


def _window_start(reader: Reader, place: float) -> float:
    centred = place * reader.duration - WINDOW_SECONDS / 2
    return min(max(centred, 0), reader.duration - WINDOW_SECONDS)


def _windows(reader: Reader, first: Floats) -> dict[float, Floats]:
    """By the time at which each starts."""
    found: dict[float, Floats] = {}
    for place in PLACES:
        time = _window_start(reader, place)
        samples = first if place == PLACES[0] else reader.read(time, WINDOW_SECONDS)
        if len(sound := _trimmed(samples, SILENCE)):
            found[time] = sound
        if len(found) == WINDOWS:
            break
    return found


def _boundary(reader: Reader, floor: float, edge: float, inside: float) -> tuple[float, float]:
    """A silent time and an audible one, close together, on the way from `edge` to `inside`.

    Steps double and then halve, so that an hour of silence takes two dozen probes.
    """
    silent, audible, step = edge, inside, 0.0
    while abs(audible - silent) > 1.5 * STEP_SECONDS:
        time = silent + np.sign(inside - edge) * min(step, abs(audible - silent) / 2)
        if len(_trimmed(reader.read(time, PROBE_SECONDS), floor)):
            audible = time
        else:
            silent, step = time, max(2 * step, STEP_SECONDS)
    return silent, audible


def _trimmed(samples: Floats, floor: float) -> Floats:
    """Without the stretches at either end whose level is under `floor`."""
    blocks = samples[: len(samples) // BLOCK * BLOCK].reshape(-1, BLOCK)
    variances = np.einsum("ij,ij->i", blocks, blocks) / BLOCK - blocks.mean(1) ** 2
    audible = np.flatnonzero(variances > floor**2)
    return blocks[audible[0] : audible[-1] + 1].ravel() if len(audible) else samples[:0]
