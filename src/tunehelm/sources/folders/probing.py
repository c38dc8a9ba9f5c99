"""Opening one music file for its tags, its length and its fingerprint."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import BinaryIO

from tinytag import TinyTag, TinyTagException

from tunehelm.errors import InputError
from tunehelm.sources.folders.fingerprints import OPENING_BYTES, abridged, digest, fingerprint
from tunehelm.sources.folders.kinds import suffix_of
from tunehelm.sources.folders.mpeg import counted_seconds, must_be_counted

Tags = Mapping[str, list[str]]  # under tinytag's names, which are in lower case

_MAY_BE_VIDEO = (".mp4", ".webm")
# FFmpeg also takes scripts and playlists for media, and would open what they name.
_CONTAINERS = "aac,aiff,ape,asf,dsf,flac,iff,matroska,mov,mp3,mpc,mpc8,ogg,tak,tta,w64,wav,wv"
_FFMPEG_NAMES = {"album_artist": "albumartist", "album artist": "albumartist", "date": "year"}
_DAMAGED = "damaged, or not audio"


@dataclass(frozen=True)
class Probe:
    tags: Tags
    duration_ms: int | None
    fingerprint: str


class _File(io.BufferedReader):
    def seek(self, offset: int, whence: int = 0, /) -> int:
        """A damaged header may point anywhere. PyAV would print each error, and go on."""
        try:
            return super().seek(offset, whence)
        except (OSError, ValueError, OverflowError):
            return -1


def probe(path: str) -> Probe:
    """Raises `InputError` with the reason, in a few words, if the file holds no music."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            if not file.peek(1):
                raise InputError("empty file")
            quick = None if suffix_of(path) in _MAY_BE_VIDEO else _with_tinytag(file)
            return quick or _with_ffmpeg(path)
    except OSError as error:
        raise InputError(error.strerror or _DAMAGED) from error


def _with_tinytag(file: BinaryIO) -> Probe | None:
    if (audio := fingerprint(file)) is None:
        return None
    try:
        tag = TinyTag.get(file_obj=abridged(file))  # given no name, it goes by the content
    except TinyTagException:
        return None
    if not tag.duration:
        return None
    tags = {name: values for name, values in tag.as_dict().items() if isinstance(values, list)}
    if (tag.mime_type or "").startswith("audio/ogg"):  # of which only the opening was read
        audio = digest(audio, round(tag.duration))
    is_estimate = must_be_counted(file, tag.bitrate or 0, tag.samplerate or 0)
    seconds = (is_estimate and counted_seconds(file)) or tag.duration
    return Probe(tags, round(seconds * 1000), audio)


def _with_ffmpeg(path: str) -> Probe:
    import av

    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    try:
        with (
            _File(io.FileIO(path)) as file,
            av.open(file, "r", container_options=options) as container,
        ):
            still = av.stream.Disposition.attached_pic
            if any(still not in video.disposition for video in container.streams.video):
                raise InputError("a video")
            if not container.streams.audio:
                raise InputError(_DAMAGED)
            stream, opening, decoded = container.streams.audio[0], b"", False
            for packet in container.demux(stream):
                decoded = decoded or bool(packet.decode())
                if len(opening := opening + bytes(packet)) >= OPENING_BYTES:
                    break
            said = {**container.metadata, **stream.metadata}
            duration_ms = (container.duration or 0) * 1000 // av.time_base
    except (av.FFmpegError, UnicodeError) as error:
        raise InputError(_DAMAGED) from error
    if not decoded:
        raise InputError(_DAMAGED)
    tags = {_FFMPEG_NAMES.get(name.lower(), name.lower()): [text] for name, text in said.items()}
    return Probe(tags, duration_ms if duration_ms > 0 else None, digest(opening))
