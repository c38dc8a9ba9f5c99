"""A track as a file that a browser can play."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.container import InputContainer

from tunehelm.audio.decoding import CONTAINERS, PRE_ROLL_SECONDS, AudioFaultError
from tunehelm.catalog.sounds import Fault

# By FFmpeg's names: each container that browsers open, its media type, and the codecs they play.
_PLAYED = {
    "mp3": ("audio/mpeg", {"mp3"}),
    "flac": ("audio/flac", {"flac"}),
    "ogg": ("audio/ogg", {"vorbis", "opus"}),
    "mov": ("audio/mp4", {"aac"}),
    "wav": ("audio/wav", {"pcm_s16le", "pcm_s24le"}),
}
_RATES = (44_100, 48_000)


def media_type(path: Path) -> str | None:
    """The type under which browsers play this file as it is, going by its content."""
    with _opened(path) as (container, stream):
        kind, codecs = _PLAYED.get(container.format.name.split(",")[0], (None, ()))
        return kind if stream.codec_context.codec.canonical_name in codecs else None


def write_flac(path: Path, start_ms: int, end_ms: int | None, destination: Path) -> None:
    """Write the track, or its span, as 16-bit stereo."""
    with _opened(path) as (container, source), av.open(str(destination), "w", "flac") as output:
        rate = min(_RATES, key=lambda rate: source.codec_context.sample_rate % rate)
        # The lowest level is several times quicker, and the listener is waiting.
        stream = output.add_stream("flac", rate, {"compression_level": "0"}, layout="stereo")
        stream.codec_context.format = av.AudioFormat("s16")
        written = 0
        for frame in _span(container, source, rate, start_ms, end_ms):
            frame.pts, frame.time_base = written, stream.codec_context.time_base
            written += frame.samples
            output.mux(stream.encode(frame))
        if not written:
            raise AudioFaultError(Fault.UNDECODABLE, "nothing in it decodes")
        output.mux(stream.encode(None))


def _span(
    container: InputContainer, stream: av.AudioStream, rate: int, start_ms: int, end_ms: int | None
) -> Iterator[av.AudioFrame]:
    first = start_ms * rate // 1000
    last = None if end_ms is None else end_ms * rate // 1000
    tick, origin = float(stream.time_base or 1), stream.start_time or 0
    if start_ms:
        target = origin + round(max(start_ms / 1000 - PRE_ROLL_SECONDS, 0) / tick)
        container.seek(target, stream=stream)
    resampler, reached = av.AudioResampler("s16", "stereo", rate), None
    for decoded in _decoded(container, stream):
        if reached is None:
            reached = round(((decoded.pts or 0) - origin) * tick * rate) if start_ms else 0
        for frame in resampler.resample(decoded):
            begin, end = max(first - reached, 0), None if last is None else last - reached
            reached += frame.samples
            samples = frame.to_ndarray().reshape(-1, 2)[begin:end]
            if len(samples):
                part = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s16", "stereo")
                part.rate = rate
                yield part
            if last is not None and reached >= last:
                return


def _decoded(container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    """Whatever decodes: a damaged stretch is left out, and a cut file ends early."""
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                yield from packet.decode()


@contextmanager
def _opened(path: Path) -> Iterator[tuple[InputContainer, av.AudioStream]]:
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=options) as container,
        ):
            stream = container.streams.best("audio")
            if not isinstance(stream, av.AudioStream) or stream.codec_context is None:
                raise AudioFaultError(Fault.UNDECODABLE, "it holds no audio in a known codec")
            yield container, stream
    except (av.FFmpegError, ValueError) as error:  # the latter if the rate changes on the way
        raise AudioFaultError(Fault.UNDECODABLE, "it is not audio in a known format") from error
