"""Names as they are kept, whichever file or server gave them."""

import re
import unicodedata

# Matching and searching take time for each letter. No title or credit comes near this.
LONGEST_NAME = 1000
# As in "Artist - Title".
DASH = re.compile(r"\s[-–—]\s")
# Control codes other than spaces, and the halves of surrogate pairs that JSON can spell.
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\u200b\ufeff]")


def plain_name(text: str) -> str:
    """On one line, with one spelling for texts that differ only in ways that cannot be seen."""
    name = text[:LONGEST_NAME]
    if not name.isprintable():
        name = _NOT_TEXT.sub("", name)
    return " ".join(unicodedata.normalize("NFC", name).split())
