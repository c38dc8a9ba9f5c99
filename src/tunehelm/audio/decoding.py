"""Reading any few seconds of a track, without decoding the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer

from tunehelm.audio.headers import is_cut_off, is_tagged_mp3
from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.sounds import Fault

RATE = 22_050
# Formats that hold their own audio. Playlists and scripts, which open what they name, are absent.
CONTAINERS = (
    "aac,ac3,aiff,ape,asf,caf,dsf,flac,iff,matroska,mov,mp3,mpc,mpc8,ogg,tak,tta,w64,wav,wv"
)
PROTECTED_TAGS = ("drms", "aavd")  # FairPlay and Audible
# A lossy decoder needs the packets before a point to be right at it.
PRE_ROLL_SECONDS = 0.1
LONGEST_GAP_SECONDS = 0.5
ENDS_EARLY = "it ends early"


class AudioFaultError(Exception):
    def __init__(self, fault: Fault, detail: str = "") -> None:
        super().__init__(detail)
        self.fault = fault


class Reader:
    """One track, as mono samples at RATE. Times are seconds from the track's own start."""

    def __init__(self, container: InputContainer, start: float, end: float | None) -> None:
        stream = container.streams.best("audio")
        if not isinstance(stream, av.AudioStream) or stream.codec_context is None:
            raise AudioFaultError(Fault.UNDECODABLE, "it holds no audio in a known codec")
        self._container, self._stream = container, stream
        self._decoder = stream.codec_context
        self._decoder.thread_count = 1
        self._tick = float(stream.time_base or 0)
        self._origin = (stream.start_time or 0) * self._tick + start
        self._limit = np.inf if end is None else end - start
        self.duration = self._limit if end is not None else self._length() - start
        self.damage = ""  # the first sign of any
        self.decoded = False

    def read(self, start: float, seconds: float) -> Floats:
        """Fewer samples than asked for, or none, where the track ends or does not decode."""
        first, last = max(start, 0), min(start + seconds, self._limit)
        held, lead = av.AudioFifo(), 0.0
        for time, frame in self._frames(first, last):
            if not held.samples:
                lead = max(first - time, 0)
            frame.pts = None  # the queue would refuse a gap
            try:
                held.write(frame)
            except ValueError:  # the rate or the channels have changed
                break
        return _mono(held.read())[round(lead * RATE) :][: max(round((last - first) * RATE), 0)]

    def _frames(self, first: float, last: float) -> Iterator[tuple[float, av.AudioFrame]]:
        reached, error = None, ""
        for packet in self._packets(first - PRE_ROLL_SECONDS):
            try:
                frames = self._decoder.decode(packet)
            except av.FFmpegError:
                # It counts only between good frames: a seek or a trailing tag can cause one too.
                error = "a stretch does not decode" if reached is not None else ""
                continue
            for frame in frames:
                expected = first if reached is None else reached
                time = expected if frame.pts is None else frame.pts * self._tick - self._origin
                if error or time > expected + LONGEST_GAP_SECONDS:
                    self.damage = self.damage or error or "a stretch is missing"
                self.decoded, reached = True, time + frame.samples / frame.sample_rate
                if reached > first:
                    yield time, frame
                if reached >= last:
                    return
        # A stated length may be an estimate, and a seek in an MP3 lands only near its aim.
        slack = max(min(5, self.duration / 4), self.duration / 100)
        if (first if reached is None else reached) < self.duration - slack:
            self.damage = self.damage or ENDS_EARLY

    def _packets(self, start: float) -> Iterator["av.Packet[Any]"]:
        target = round((self._origin + start) / self._tick)
        try:
            self._container.seek(max(target, 0), stream=self._stream)
            for number, packet in enumerate(self._container.demux(self._stream)):
                if not number and self._is_protected(packet):
                    raise AudioFaultError(Fault.PROTECTED)
                if packet.pts is None or packet.pts + (packet.duration or 0) >= target:
                    yield packet
        except av.FFmpegError:
            return  # the caller sees that the audio ends early

    def _is_protected(self, packet: "av.Packet[Any]") -> bool:
        return self._decoder.codec_tag in PROTECTED_TAGS or packet.has_sidedata("encryption_info")

    def _length(self) -> float:
        # Bare AAC does not state its length, and nor does a file that was written to a pipe.
        if self._container.format.name != "aac":
            if self._stream.duration:
                return self._stream.duration * self._tick
            if self._container.duration:
                return self._container.duration / av.time_base
        packets = self._container.demux(self._stream)
        return max((it.pts or 0) + (it.duration or 0) for it in packets) * self._tick


@contextmanager
def reading(file: BinaryIO, start_ms: int = 0, end_ms: int | None = None) -> Iterator[Reader]:
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
    options["max_probe_packets"] = "4"  # or it searches megabytes of a WAV for hidden DTS
    if not start_ms and end_ms is None:
        # Otherwise a seek in an MP3 reads all that comes before it. A span needs that accuracy.
        options["fflags"] = "+fastseek"
    cut_off = end_ms is None and is_cut_off(file)
    known_format = "mp3" if is_tagged_mp3(file) else None
    file.seek(0)
    try:
        with av.open(file, "r", known_format, container_options=options) as container:
            reader = Reader(container, start_ms / 1000, None if end_ms is None else end_ms / 1000)
            reader.damage = ENDS_EARLY if cut_off else ""
            yield reader
    except av.FFmpegError as error:
        raise AudioFaultError(Fault.UNDECODABLE, error.strerror or "") from error


def _mono(frame: av.AudioFrame | None) -> Floats:
    if frame is None:
        return np.zeros(0, np.float32)
    # Unless told, it adds the channels of float output to more than full scale.
    options = {"rematrix_maxval": "1", "filter_size": "16"}
    resampler = av.AudioResampler("flt", "mono", RATE, options=options, threads=1)
    # Flushing it would add under a millisecond of sound, and cost a copy.
    parts = resampler.resample(frame)
    samples = parts[0].to_ndarray()[0] if parts else np.zeros(0, np.float32)
    # A file of floats can hold anything.
    sane = samples.min(initial=0) > -1e6 and samples.max(initial=0) < 1e6
    return samples if sane else np.nan_to_num(samples).clip(-1, 1)
