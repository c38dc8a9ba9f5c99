"""Names as people compare them."""

import re
import unicodedata
from functools import lru_cache

# Marks that writers drop at will: Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel
# points, and emoji selectors. Other scripts' marks tell words apart, so they stay.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0652\ufe0f]")
_APOSTROPHES = re.compile("['`´‘’ʼ]")
# Letters that Unicode does not decompose into a base and an accent.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"}

GUESTS = r"(?:feat\.?|ft\.?|featuring)"
_BRACKETED_GUESTS = re.compile(rf"[(\[]{GUESTS}\s([^()\[\]]*)[)\]]", re.IGNORECASE)
_CREDIT_BREAK = re.compile(r"(?<!&amp);|\s(?:feat\.?|ft\.|featuring)\s(?=[^\s&])", re.IGNORECASE)
_JOINERS = re.compile(rf"[,;/&+×、]|\s(?:and|with|x|vs\.?|y|e|et|und|и|{GUESTS})\s", re.IGNORECASE)
_ENSEMBLE = re.compile(
    r"(?<=\w)(?<!^the) (?:trio|quartet|quintet|sextet|orchestra|experience|band)$"
)
_DOLLAR = re.compile(r"\$(?=[a-z])|(?<=[a-z])\$", re.IGNORECASE)


class _Letters(dict[int, str]):
    """A translation table that turns punctuation and symbols into spaces."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        kept = unicodedata.category(letter)[0] in "LNM"
        self[code] = _PLAIN_LETTERS.get(letter, letter) if kept else " "
        return self[code]


_LETTERS = _Letters()


@lru_cache(maxsize=2**15)
def fold(name: str) -> str:
    """Lower-case words, without accents or punctuation. A name such as "!!!" stays as it is."""
    if name.isascii() and name.replace(" ", "").isalnum():
        return " ".join(name.lower().split())
    plain = _APOSTROPHES.sub("", name)
    if not plain.isascii():
        plain = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", plain))
    return " ".join(plain.casefold().translate(_LETTERS).split()) or name.strip().casefold()


def split_credits(credit: str) -> tuple[str, ...]:
    """The artists of "A feat. B" or "A; B".

    A comma, "&" or "/" splits nothing, since each is as often part of one name.
    """
    names = map(str.strip, _CREDIT_BREAK.split(_BRACKETED_GUESTS.sub(r";\1", credit)))
    return tuple(dict.fromkeys(name for name in names if name))


def compact(words: str, *, opening: bool = True) -> str:
    """Folded words run together, without "and" or an opening "the"."""
    words = words.removeprefix("the ") if opening else f" {words}"
    return words.replace(" and ", "").replace(" ", "")


@lru_cache(maxsize=2**16)
def people(credit: str) -> tuple[str, ...]:
    """The compact names that a credit may join, for comparing it with another.

    "Earth, Wind & Fire" gives three, which is harmless where both sides are cut alike.
    """
    parts = (fold(part) for part in _JOINERS.split(_DOLLAR.sub("s", credit)) if part.strip())
    return tuple(compact(_ENSEMBLE.sub("", part)) for part in parts if part != "the") or (
        fold(credit),
    )
