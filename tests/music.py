"""Small synthesised audio files, of known tempo and key."""

from pathlib import Path

import av
import numpy as np

CODECS = {
    ".aiff": "pcm_s16be",
    ".flac": "flac",
    ".m4a": "aac",
    ".mp3": "libmp3lame",
    ".ogg": "libopus",
    ".opus": "libopus",
    ".wav": "pcm_s16le",
}
SCALES = {"major": (0, 2, 4, 5, 7, 9, 11), "minor": (0, 2, 3, 5, 7, 8, 10)}


def tune(seed=0, seconds=4.0, *, rate=22_050, tempo=None, key=None, mode="major", style=None):
    """Chords, a bass and drums, as mono samples. Tunes of one `style` number sound alike.

    key: 0 for C. What is not given is drawn from the seed.
    """
    rng, kit = np.random.default_rng(seed), np.random.default_rng(seed if style is None else style)
    tempo = tempo or rng.uniform(85, 140)
    key = rng.integers(12) if key is None else key
    partials = np.arange(1, 9) ** -kit.uniform(0.7, 2.5) * kit.uniform(0.3, 1, 8)
    partials[0] = 1
    decay, drums, octave = kit.uniform(1, 8), kit.uniform(0.1, 0.6), kit.integers(2)
    time = np.arange(round(60 / tempo * rate)) / rate
    envelope = np.minimum(time * 200, 1) * np.exp(-decay * time) * np.minimum(time[::-1] * 100, 1)
    kick = np.sin(2 * np.pi * 6 * (1 - np.exp(-25 * time))) * np.exp(-20 * time)
    hiss = np.sin(np.outer(time[: rate // 8], rng.uniform(6e3, 45e3, 60)) + rng.random(60) * 7)
    snare = np.zeros(len(time))
    snare[: rate // 8] = hiss.sum(1) / 12 * np.exp(-40 * time[: rate // 8])

    def note(degree, base):
        pitch = base + key + 12 * (degree // 7) + SCALES[mode][degree % 7]
        phases = np.outer(time, np.arange(1, 9)) * 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12)
        return np.sin(phases.astype(np.float32)) @ partials * envelope

    chords = [
        note(root, 36) + sum(note(root + step, 48 + 12 * octave) for step in (0, 2, 4))
        for root in (0, 3, 4)
    ]
    bars = [chords[chord] / 4 + drums * hit for chord in (0, 1, 2, 0) for hit in (kick, snare)]
    samples = np.resize(np.concatenate(bars), round(seconds * rate))
    return (0.5 * samples / np.abs(samples).max()).astype(np.float32)


def write_audio(path, samples=None, *, rate=22_050, codec=None, options=None, **tags):
    """The suffix chooses the format. Tags are FFmpeg's: title, artist, album, genre, date..."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = np.atleast_2d(tune(rate=rate) if samples is None else samples).astype(np.float32)
    codec, layout = codec or CODECS[path.suffix], "mono" if len(samples) == 1 else "stereo"
    with av.open(str(path), "w", container_options=options or {}) as file:
        file.metadata.update({name: str(value) for name, value in tags.items()})
        stream = file.add_stream(codec, 48_000 if codec == "libopus" else rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        file.mux(stream.encode(frame) + stream.encode(None))
    return path


def music_folder(folder, count=8, *, styles=2, seconds=4.0, suffix=".flac"):
    """Track n is "Song n" by "Artist n", in the style and the genre "Style n % styles"."""
    return [
        write_audio(
            Path(folder) / f"Artist {n}" / f"Song {n}{suffix}",
            tune(n, seconds, style=n % styles),
            title=f"Song {n}",
            artist=f"Artist {n}",
            album=f"Album {n}",
            genre=f"Style {n % styles}",
            date=1990 + n,
        )
        for n in range(count)
    ]
