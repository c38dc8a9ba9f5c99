"""Telling a file by its audio bytes alone, so that it is known again after a retag or a move."""

import io
import os
import re
from collections.abc import Iterator
from hashlib import blake2b
from typing import BinaryIO, Literal

# Three windows and the length tell recordings apart, for three seeks on a slow drive.
_WINDOW_BYTES = 8192
OPENING_BYTES = 65536
_ID3V1_BYTES = 128
_APE_FOOTER_BYTES = 32
_OGG_PAGE = b"OggS\0"
_OGG_HEADER_BYTES = 27
_OGG_STREAM = slice(14, 18)  # a page's serial number
_OGG_END_BYTES = 2**17  # two of the longest pages
# Eleven set bits, a version and a layer. AAC in ADTS has layer 0.
MPEG_FRAME = re.compile(rb"\xff[\xe2-\xe7\xf2-\xf7\xfa-\xff]")
# An MP3's first frame may only describe the stream, and some taggers write it anew.
MPEG_SUMMARY = re.compile(rb".{13,40}?(?:Xing|Info|VBRI)", re.DOTALL)


def digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=12).hexdigest()


def fingerprint(file: BinaryIO) -> str | None:
    """None for a container that is not known here, or that holds no audio."""
    size, start = file.seek(0, os.SEEK_END), past_id3(file)
    head = read_at(file, start, 12)
    if head.startswith(_OGG_PAGE):
        audio = _ogg_opening(file, start)
        return blake2b(audio, digest_size=12).hexdigest() if audio else None
    if head.startswith(b"fLaC"):
        span = _flac_start(file, start + 4), _before_end_tags(file, size)
    elif head.startswith(b"RIFF"):
        span = _chunk(file, start + 12, size, b"data", "little")
    elif head.startswith(b"FORM"):
        span = _chunk(file, start + 12, size, b"SSND", "big")
    elif head.startswith(b"ftyp", 4):
        span = max(_media_boxes(file, size), key=lambda box: box[1] - box[0], default=(0, 0))
    elif MPEG_FRAME.match(head):
        span = _mpeg_start(file, start), _before_end_tags(file, size)
    else:
        return None
    return _of_span(file, *span)


def past_id3(file: BinaryIO) -> int:
    start = 0
    while len(head := read_at(file, start, 12)) == 12 and head.startswith(b"ID3"):
        length = sum((byte & 0x7F) << 7 * (3 - at) for at, byte in enumerate(head[6:10]))
        start += length + (20 if head[5] & 0x10 else 10)  # the flag is for a footer
    return start


def read_at(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(max(start, 0))
    return file.read(count)


def _of_span(file: BinaryIO, start: int, end: int) -> str | None:
    if end <= start:
        return None
    width = min(_WINDOW_BYTES, end - start)
    windows = blake2b(digest_size=12)
    for place in sorted({start, (start + end - width) // 2, end - width}):
        windows.update(read_at(file, place, width))
    return digest(end - start, windows.hexdigest())


def abridged(file: BinaryIO) -> BinaryIO:
    """An Ogg file less its middle, since tinytag would pass through every page for the length."""
    size, first = file.seek(0, os.SEEK_END), read_at(file, 0, _OGG_HEADER_BYTES)
    if first.startswith(_OGG_PAGE) and size > 2 * _OGG_END_BYTES:
        _ogg_opening(file, 0)
        head = read_at(file, 0, file.tell())
        _, mark, end = read_at(file, size - _OGG_END_BYTES, _OGG_END_BYTES).partition(_OGG_PAGE)
        if (mark + end)[_OGG_STREAM] == first[_OGG_STREAM]:
            return io.BytesIO(head + mark + end)
    file.seek(0)
    return file


def _ogg_opening(file: BinaryIO, start: int) -> bytes:
    """The opening audio, less the page headers, which a longer comment renumbers."""
    file.seek(start)
    audio = b""
    while len(audio) < OPENING_BYTES and len(page := file.read(_OGG_HEADER_BYTES)) > 26:
        body = file.read(sum(file.read(page[26])))
        if audio or int.from_bytes(page[6:14], "little", signed=True) > 0:  # samples so far
            audio += body
    return audio[:OPENING_BYTES]


def _flac_start(file: BinaryIO, place: int) -> int:
    while header := read_at(file, place, 4):
        place += 4 + int.from_bytes(header[1:], "big")
        if header[0] & 0x80:  # the last block of metadata
            break
    return place


def _mpeg_start(file: BinaryIO, start: int) -> int:
    head = read_at(file, start, _WINDOW_BYTES)
    summary = MPEG_SUMMARY.match(head)
    return start + max(head.find(head[:2], summary.end()), 0) if summary else start


def _before_end_tags(file: BinaryIO, end: int) -> int:
    if read_at(file, end - _ID3V1_BYTES, 3) == b"TAG":
        end -= _ID3V1_BYTES
    footer = read_at(file, end - _APE_FOOTER_BYTES, _APE_FOOTER_BYTES)
    if footer.startswith(b"APETAGEX") and len(footer) == _APE_FOOTER_BYTES:
        has_header = footer[23] >> 7
        end -= int.from_bytes(footer[12:16], "little") + has_header * _APE_FOOTER_BYTES
    return end


def _chunk(
    file: BinaryIO, place: int, size: int, name: bytes, order: Literal["little", "big"]
) -> tuple[int, int]:
    while len(header := read_at(file, place, 8)) == 8 and header[0]:
        length = int.from_bytes(header[4:], order)
        if header.startswith(name):
            return place + 8, min(place + 8 + length, size)
        place += 8 + length + length % 2
    return 0, 0


def _media_boxes(file: BinaryIO, size: int) -> Iterator[tuple[int, int]]:
    place = 0
    while len(header := read_at(file, place, 16)) == 16:
        length, skip = int.from_bytes(header[:4], "big") or size - place, 8
        if length == 1:  # a 64-bit length follows
            length, skip = int.from_bytes(header[8:], "big"), 16
        if length < skip or place + length > size:
            return
        if header.startswith(b"mdat", 4):
            yield place + skip, place + length
        place += length
