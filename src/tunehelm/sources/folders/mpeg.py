"""The length of an MP3 that does not state it."""

import os
import re
from typing import BinaryIO

from tunehelm.sources.folders.fingerprints import MPEG_FRAME, MPEG_SUMMARY, past_id3, read_at

_WINDOW_BYTES = 8192
_PADDED = 0b10  # the bit of a header's third byte that changes at a constant rate too


def must_be_counted(file: BinaryIO, kilobits: float, sample_rate: int) -> bool:
    """Whether it is an MP3 whose length follows from neither a header nor its opening bit rate."""
    size, start = file.seek(0, os.SEEK_END), past_id3(file)
    head = read_at(file, start, 64)
    if not MPEG_FRAME.match(head) or MPEG_SUMMARY.match(head) or not sample_rate:
        return False
    samples = 1152 if sample_rate >= 32_000 else 576  # in a frame
    frame_bytes = samples * 125 * kilobits / sample_rate
    headers = (head[:2] + bytes([head[2] & ~_PADDED | bit]) for bit in (0, _PADDED))
    header = re.compile(b"|".join(map(re.escape, headers)))
    # At a constant rate, the first header comes again with every frame.
    places = (start + (size - start) * quarter // 4 for quarter in (1, 2, 3))
    windows = (read_at(file, place, _WINDOW_BYTES) for place in places)
    return any(len(gap) > frame_bytes for window in windows for gap in header.split(window))


def counted_seconds(file: BinaryIO) -> float:
    """From every frame, none of which is decoded. 0 where FFmpeg finds none."""
    import av

    file.seek(0)
    try:
        with av.open(file, "r", "mp3") as container:
            stream = container.streams.audio[0]
            ticks = sum(packet.duration or 0 for packet in container.demux(stream))
            return float(ticks * (stream.time_base or 0))
    except (av.FFmpegError, UnicodeError):
        return 0
