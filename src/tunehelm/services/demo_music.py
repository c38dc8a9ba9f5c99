"""A few bars of synthesised music, in a style for each of the demo's genres."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats

RATE = 22_050
STEPS = 16  # in a bar
SCALES = {"major": (0, 2, 4, 5, 7, 9, 11), "minor": (0, 2, 3, 5, 7, 8, 10)}
# The root of each bar's chord, as a degree of the scale.
PROGRESSIONS = {
    "major": ((0, 4, 5, 3), (0, 5, 3, 4), (0, 3, 0, 4), (0, 2, 3, 4)),
    "minor": ((0, 5, 2, 6), (0, 3, 5, 4), (0, 6, 5, 6), (0, 0, 3, 4)),
}
MELODY_RHYTHMS = ("x...x.x.x.......", "x..x..x...x.x...", "x.....x.x...x...", "..x.x.x.x.....x.")
WAVE = 2048  # samples in one cycle of a voice


class Voice(NamedTuple):
    partials: tuple[float, ...]
    attack: float  # seconds
    decay: float  # how fast it dies away, a second
    level: float


class Style(NamedTuple):
    """In a pattern of STEPS, x is a note or a hit, and a digit is that note of the chord."""

    tempo: float
    minor: float  # the share of its tracks
    chord: tuple[int, ...]  # degrees above the root
    parts: dict[int, tuple[Voice, str]]  # by the MIDI pitch at which each is played in C
    lead: Voice
    drums: dict[str, str]


GUITAR = Voice((1, 0.6, 0.4, 0.2, 0.15, 0.08, 0.05), 0.004, 3.5, 0.5)
FLUTE = Voice((1, 0.15, 0.08), 0.06, 0.8, 0.35)
FUZZ = Voice(tuple(1 / n if n % 2 else 0.6 / n for n in range(1, 22)), 0.005, 2, 0.3)
BASS = Voice((1, 0.5, 0.2, 0.08), 0.008, 2.5, 0.6)
PAD = Voice(tuple(n**-1.5 for n in range(1, 10)), 0.3, 0.1, 0.12)
BLEEP = Voice((1, 0, 0.33, 0, 0.2, 0, 0.14), 0.003, 11, 0.3)
KEYS = Voice((1, 0.3, 0.05, 0.12), 0.006, 1.8, 0.22)
ORGAN = Voice((1, 0.7, 0.4, 0.25, 0, 0.1), 0.02, 0.6, 0.2)

STYLES = {
    "folk": Style(
        96,
        0.2,
        (0, 2, 4, 7),
        {48: (GUITAR, "0.2.3.1.0.2.3.2.")},
        FLUTE,
        {"hat": "....x.......x..."},
    ),
    "rock": Style(
        144,
        0.5,
        (0, 4, 7),
        {36: (BASS, "0.0.0.0.0.0.0.1."), 48: (FUZZ, "x.x.x..x..x.x.x.")},
        FUZZ._replace(attack=0.02, level=0.4),
        {"kick": "x.......x.x.....", "snare": "....x.......x...", "hat": "x.x.x.x.x.x.x.x."},
    ),
    "electronic": Style(
        124,
        0.8,
        (0, 2, 4),
        {
            36: (BASS, "..0...0...0...0."),
            48: (PAD, "x..............."),
            60: (BLEEP, "012102120121.2.1"),
        },
        BLEEP._replace(decay=4),
        {"kick": "x...x...x...x...", "hat": "..x...x...x...x."},
    ),
    "soul": Style(
        88,
        0.4,
        (0, 2, 4, 6),
        {36: (BASS, "0.....0.2..2..1."), 60: (KEYS, "x.....x.....x...")},
        ORGAN,
        {"kick": "x.....x.x.......", "snare": "....x.......x...", "hat": "x.x.x.x.x.x.x.x."},
    ),
}


def piece(style: Style, traits: Floats, rng: np.random.Generator) -> Floats:
    """Mono samples at RATE: ten to twenty seconds, ending on the home chord.

    traits: its pace, brightness and drums against the style's own, each from -1 to 1.
    """
    pace, brightness, drumming = traits
    step = round(RATE * 15 / (style.tempo * (1 + 0.12 * pace)))
    mode, key = "minor" if rng.random() < style.minor else "major", int(rng.integers(-4, 5))
    roots = PROGRESSIONS[mode][rng.integers(4)] * (2 if style.tempo > 110 else 1)
    sound = np.zeros((len(roots) + 1) * STEPS * step, np.float32)

    def add(at: int, samples: Floats) -> None:
        sound[at * step :][: len(samples)] += samples[: len(sound) - at * step]

    def play(voice: Voice, at: int, steps: int, base: int, degrees: tuple[int, ...]) -> None:
        for degree in degrees:
            pitch = base + key + 12 * (degree // 7) + SCALES[mode][degree % 7]
            add(at, _note(voice, pitch, steps * step, float(brightness)))

    melody = _notes(MELODY_RHYTHMS[rng.integers(4)])
    motifs = rng.integers(3, size=(2, len(melody)))
    for bar, root in enumerate(roots):
        chord = tuple((root + 3) % 7 - 3 + degree for degree in style.chord)
        for base, (voice, pattern) in style.parts.items():
            for at, steps, mark in _notes(pattern):
                degrees = chord if mark == "x" else (chord[int(mark)],)
                play(voice, bar * STEPS + at, steps + 2 * (voice == GUITAR), base, degrees)
        for (at, steps, _), choice in zip(melody, motifs[bar % 2], strict=True):
            play(style.lead, bar * STEPS + at, steps, 72, ((root + 2 * choice + 2) % 7 - 2,))
        for name, pattern in style.drums.items():
            for at, _, _ in _notes(pattern):
                add(bar * STEPS + at, _drums()[name] * np.float32(1 + 0.6 * drumming))
    for base, (voice, pattern) in style.parts.items():
        play(voice, len(roots) * STEPS, STEPS, base, style.chord if "x" in pattern else (0,))
    sound[-8 * step :] *= np.linspace(1, 0, 8 * step)
    return sound * np.float32(0.7 / np.abs(sound).max())


def _notes(pattern: str) -> list[tuple[int, int, str]]:
    """Each note's step, its length up to the next one, and its mark."""
    starts = [at for at, mark in enumerate(pattern) if mark != "."]
    ends = [*starts[1:], STEPS]
    return [(at, end - at, pattern[at]) for at, end in zip(starts, ends, strict=True)]


@lru_cache(128)
def _note(voice: Voice, pitch: int, length: int, brightness: float) -> Floats:
    hertz, time = 440 * 2 ** ((pitch - 69) / 12), np.arange(length, dtype=np.float32) / RATE
    numbers = np.arange(1, len(voice.partials) + 1)
    weights = np.array(voice.partials) * numbers ** (0.6 * brightness) * (numbers * hertz < 8000)
    wave = np.fft.irfft(np.append(0, -1j * weights), WAVE) * voice.level * WAVE / 2
    places = (np.arange(length) * (hertz * WAVE / RATE)).astype(np.int32) & (WAVE - 1)
    edges = np.minimum(time / voice.attack, time[::-1] / 0.03).clip(max=1)
    return wave.astype(np.float32).take(places) * edges * np.exp(-voice.decay * time)


@cache
def _drums() -> dict[str, Floats]:
    time = np.arange(RATE // 4) / RATE
    noise = np.random.default_rng(0).normal(size=len(time) + 1)
    drums = {
        "kick": np.sin(2 * np.pi * (50 * time + 3 - 3 * np.exp(-30 * time))) * np.exp(-20 * time),
        "snare": (0.25 * noise[1:] + 0.4 * np.sin(2 * np.pi * 185 * time)) * np.exp(-28 * time),
        "hat": 0.06 * np.diff(noise) * np.exp(-70 * time),
    }
    return {name: samples.astype(np.float32) for name, samples in drums.items()}
