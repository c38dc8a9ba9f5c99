"""What a file's own headers tell, where FFmpeg is slow to find it or does not say."""

import os
from typing import BinaryIO

OGG_PAGE_BYTES, OGG_LAST_PAGE = 65_307, 4  # the largest page, and a flag in its header (RFC 3533)
UNSTATED_WAV_BYTES = 0x7FFF_0000  # programs that write to a pipe claim this much or more


def is_cut_off(file: BinaryIO) -> bool:
    """For WAV and Ogg, whose length FFmpeg takes from however much of the file there is."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(8)
    if head.startswith(b"RIFF"):
        return size < int.from_bytes(head[4:], "little") < UNSTATED_WAV_BYTES
    if head.startswith(b"OggS"):
        file.seek(max(size - OGG_PAGE_BYTES, 0))
        last_page = file.read().rpartition(b"OggS\0")[2]
        return not (last_page and last_page[0] & OGG_LAST_PAGE)
    return False


def is_tagged_mp3(file: BinaryIO) -> bool:
    """FFmpeg would try every format on the tag's cover picture, for longer than analysis takes."""
    file.seek(0)
    head = file.read(10)
    if not head.startswith(b"ID3"):
        return False
    # The tag's size has seven bits in each byte.
    file.seek(
        10 + sum(byte << shift for byte, shift in zip(head[6:], (21, 14, 7, 0), strict=False))
    )
    # Eleven bits of sync, two of version, and two that say layer III.
    return int.from_bytes(file.read(2)) & 0xFFE6 == 0xFFE2
