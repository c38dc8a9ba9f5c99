"""The demo's audio files and cover art."""

from colorsys import hls_to_rgb
from pathlib import Path

import av
import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.services.demo_music import RATE

COVER_PIXELS = 256


def write_flac(path: Path, samples: Floats, tags: dict[str, str]) -> None:
    with av.open(str(path), "w") as file:
        file.metadata.update(tags)
        stream = file.add_stream("flac", RATE, {"compression_level": "0"}, layout="mono")
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray((samples[None] * 2**15).astype(np.int16), "s16", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        file.mux(stream.encode(frame) + stream.encode(None))


def write_cover(path: Path, hue: float, rng: np.random.Generator) -> None:
    """A PNG of three discs on a gradient, in colours near `hue`, which runs from 0 to 1."""

    def colour(lightness: float) -> Floats:
        return np.array(hls_to_rgb(rng.normal(hue, 0.05) % 1, lightness, 0.6), np.float32)

    # As (colours, rows, columns).
    down, across = np.mgrid[:COVER_PIXELS, :COVER_PIXELS].astype(np.float32) / COVER_PIXELS
    picture = np.multiply.outer(colour(0.45), 1 - down) + np.multiply.outer(colour(0.15), down)
    for radius, lightness in (0.42, 0.35), (0.28, 0.6), (0.13, 0.85):
        x, y = rng.uniform(0.2, 0.8, 2).tolist()
        inside = ((radius - np.hypot(across - x, down - y)) * COVER_PIXELS).clip(0, 0.85)
        picture += inside * (colour(lightness)[:, None, None] - picture)
    pixels = np.ascontiguousarray((picture * 255).astype(np.uint8).transpose(1, 2, 0))
    encoder = av.CodecContext.create("png", "w")
    assert isinstance(encoder, av.VideoCodecContext)
    encoder.width = encoder.height = COVER_PIXELS
    encoder.pix_fmt, encoder.options = "rgb24", {"compression_level": "1"}
    packets = encoder.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")) + encoder.encode(None)
    path.write_bytes(b"".join(map(bytes, packets)))
