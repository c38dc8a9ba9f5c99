"""Text files."""

from collections.abc import Sequence
from pathlib import Path

from charset_normalizer import from_bytes

from tunehelm.errors import InputError

# Decoding holds the file in memory. 20 million listens take under half of this.
MAX_TEXT_BYTES = 2 * 2**30
SEPARATORS = ",;\t|"  # of a table's cells
# Given every encoding to choose from, charset-normalizer misreads small Windows-1252 files.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# A tag may leave a NUL in a name, and a crash may leave a file's end full of them.
_HEAD_CHARACTERS = 1024


class UnreadableError(InputError):
    """No option would make the file readable, so an import of other files goes on without it."""


class UnknownFormatError(UnreadableError):
    """The file is of no kind that can be imported. In a folder, it is passed over."""


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise InputError(
            f"It is larger than {MAX_TEXT_BYTES // 2**30} GiB. Split it, or save it as Parquet."
        )
    return decode(path.read_bytes())


def decode(data: bytes, other_encodings: Sequence[str] = ()) -> str:
    """The text, with "\\n" at the end of each line."""
    # No threshold of disorder, since titles are full of symbols and of mixed scripts.
    matches = from_bytes(data, cp_isolation=[*_ENCODINGS, *other_encodings], threshold=float("inf"))
    # Its best match for a mix of scripts may be Windows-1252, though the bytes are valid UTF-8.
    match = min(matches, key=lambda it: "utf_8" not in it.could_be_from_charset, default=None)
    if match is None or str(match).count("\0", 0, _HEAD_CHARACTERS) > 1:
        raise UnknownFormatError(
            "It holds bytes that are not text in UTF-8, UTF-16 or Windows-1252. "
            "Unpack it if it is an archive other than a zip."
        )
    return str(match).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[str]:
    return read_text(path).rstrip().split("\n")
