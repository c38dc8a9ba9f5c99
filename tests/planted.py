"""Simulated libraries in which only sound tells who would like an unplayed track."""

import wave
from dataclasses import replace
from io import BytesIO

import numpy as np
from toys import DAY, NOW, dataset, track

from tunehelm.audio.hearing import hear
from tunehelm.catalog.sounds import RECORD, Sounds

RATE, SECONDS = 22_050, 4
SESSION = 10


def library(count, sessions, rng):
    """Tracks whose artists, albums and genres are dealt at random."""
    artists, genres = rng.integers(count // 4, size=count), rng.integers(6, size=count)
    tracks = [
        track(f"t{n}", f"Artist {artist}", album=f"Album {artist}", genres=[f"Genre {genre}"])
        for n, (artist, genre) in enumerate(zip(artists, genres, strict=True))
    ]
    return dataset(tracks, sessions=sessions)


def sessions_of(tastes, listens, rng):
    """tastes: for each listener, the probability of each track."""
    sessions = []
    for listener, taste in enumerate(tastes):
        drawn = rng.choice(len(taste), (listens // SESSION // len(tastes), SESSION), p=taste)
        for day, tracks in enumerate(drawn):
            sessions.append((f"fan {listener}", NOW + day * DAY, [f"t{n}" for n in tracks]))
    return sessions


def with_sounds(data, records, analysed=None):
    """records: one for each track. analysed: which of them the library has, if not all."""
    analysed = np.ones(len(records), bool) if analysed is None else analysed
    rows = np.where(analysed, analysed.cumsum() - 1, -1).astype(np.int32)
    return replace(data, sounds=Sounds.of(records[analysed], rows, np.zeros(len(rows), bool)))


def analysis_of(factors, rng):
    """A tone whose brightness, and the depth and rate of whose tremolo, are the three factors.

    They run from -1 to 1. Its pitch, its colouring and its volume are random.
    """
    brightness, depth, rate = factors
    time, orders = np.arange(SECONDS * RATE, dtype=np.float32) / RATE, np.arange(1, 17)
    levels = orders ** (0.7 * brightness - 1.2) * rng.uniform(0.7, 1, len(orders))
    phases = np.float32(2 * np.pi * rng.uniform(170, 240)) * time
    waves = np.sin(np.outer(phases, orders.astype(np.float32)))
    swell = (0.6 + 0.3 * depth) * np.sin(2 * np.pi * 2**rate * time + rng.uniform(0, 7))
    samples = waves[:, :4] @ levels[:4] + waves[:, 4:] @ levels[4:] * (1 + swell)
    samples += 0.003 * rng.standard_normal(len(time))
    file = BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes((samples / np.abs(samples).max() * rng.uniform(8e3, 3e4)).astype("<i2"))
    file.seek(0)
    return hear(file).record


def planted(count, listens, seed):
    """The library, each track's factors, and the quarter of the tracks that nobody has played."""
    rng = np.random.default_rng(seed)
    factors, withheld = rng.uniform(-1, 1, (count, 3)), rng.random(count) < 0.25
    records = np.frombuffer(b"".join(analysis_of(row, rng) for row in factors), RECORD)
    directions = rng.standard_normal((50, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    tastes = np.exp(4 * directions @ factors.T) * ~withheld
    sessions = sessions_of(tastes / tastes.sum(1, keepdims=True), listens, rng)
    return with_sounds(library(count, sessions, rng), records), factors, withheld


def recovered(vectors, factors, withheld):
    """The R² of each planted factor on withheld tracks.

    WMF's axes are arbitrary, so a linear map from the vectors is first fitted on the other tracks.
    """
    inputs = np.column_stack([vectors, np.ones(len(vectors))])
    into = np.linalg.lstsq(inputs[~withheld], factors[~withheld])[0]
    errors = inputs[withheld] @ into - factors[withheld]
    return 1 - (errors**2).mean(0) / factors[withheld].var(0)
