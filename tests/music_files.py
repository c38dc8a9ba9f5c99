"""Small music files, made and retagged by FFmpeg's libraries."""

import av
import numpy as np

RATE = 8000
CODECS = {
    ".mp3": "libmp3lame",
    ".flac": "flac",
    ".ogg": "flac",
    ".opus": "libopus",
    ".m4a": "aac",
    ".wav": "pcm_s16le",
    ".aiff": "pcm_s16be",
    ".wma": "wmav2",
    ".wv": "wavpack",
}
_OPTIONS = {".aiff": {"write_id3v2": "1"}}  # it has no other place for an album or an artist


def music_file(path, pitch=440, *, seconds=0.5, codec=None, **tags):
    """A tone. Files of one pitch, length and codec hold the same audio."""
    path.parent.mkdir(parents=True, exist_ok=True)
    tone = 9000 * np.sin(2 * np.pi * pitch * np.arange(int(RATE * seconds)) / RATE)
    frame = av.AudioFrame.from_ndarray(tone.astype("i2")[None], format="s16", layout="mono")
    frame.rate, frame.pts = RATE, 0
    with (
        path.open("w+b") as file,
        av.open(file, "w", options=_OPTIONS.get(path.suffix)) as container,
    ):
        stream = container.add_stream(codec or CODECS[path.suffix], rate=RATE, layout="mono")
        stream.codec_context.bit_rate = 24_000
        container.metadata.update(tags)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def retag(path, to=None, **tags):
    """Copy the audio into a new file that has only these tags, and remove the old one."""
    draft = path.with_stem("draft")
    with av.open(path) as old, av.open(draft, "w", options=_OPTIONS.get(path.suffix)) as new:
        stream = new.add_stream_from_template(old.streams.audio[0])
        new.metadata.update(tags)
        for packet in old.demux(audio=0):
            if packet.size:
                packet.stream = stream
                new.mux(packet)
    path.unlink()
    (to or path).parent.mkdir(parents=True, exist_ok=True)
    return draft.rename(to or path)
