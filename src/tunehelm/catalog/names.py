"""Names as people compare them."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_VERSION = re.compile(r"\s+[(\[].*|\s+-\s.*")


def fold(name: str) -> str:
    """Lower-case words, without accents or punctuation."""
    plain = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(_WORD.findall(plain.replace("'", ""))) or name.strip().casefold()


def song_key(title: str, artist: str) -> str | None:
    """What all versions of a song share, or None where the names say too little."""
    if not title or not artist:
        return None
    return f"{fold(artist)}\n{fold(_VERSION.sub('', title))}"
