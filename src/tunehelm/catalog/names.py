"""Names as people compare them."""

import re
import unicodedata

# Marks that writers drop at will: Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel
# points, and emoji selectors. Other scripts' marks tell words apart, so they stay.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0652\ufe0f]")
_APOSTROPHES = re.compile("['`´‘’ʼ]")
# Letters that Unicode does not decompose into a base and an accent.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"}

_GUESTS = r"(?:feat\.?|ft\.?|featuring)"
_BRACKETED_GUESTS = re.compile(rf"[(\[]{_GUESTS}\s([^()\[\]]*)[)\]]", re.IGNORECASE)
_CREDIT_BREAK = re.compile(r"(?<!&amp);|\s(?:feat\.?|ft\.|featuring)\s(?=[^\s&])", re.IGNORECASE)
_BARE_GUESTS = re.compile(r"\s(?:feat\.?|ft\.|featuring)\s[^(\[]*")
_SUFFIX_START = re.compile(r"[(\[【]|\s[-–—]\s")
_GUEST_SUFFIX = re.compile(rf"\s*(?:{_GUESTS}\s|w/|with\s(?!(?:you|me|u|us|my|your|a)\b))")
_VERSION_WORDS = re.compile(
    r"\b(?:re ?master\w*|re ?mix\w*|rmx|mix|mixed|edit|edited|edition|version|versione|ver|dub"
    r"|rework|bootleg|vip|acoustic|acustic[oa]|unplugged|instrumental|a ?cap+ella|demo|mono|stereo"
    r"|explicit|bonus|deluxe|extended|re ?recorded|sessions?|soundtrack|outtake|take \d+"
    r"|en vivo|ao vivo|en directo|remasteriz\w+|ремикс|версия)\b"
    r"|^(?:live|recorded|single|radio|original|clean|vocal|album)$|\blive$"
    r"|^(?:live|recorded) (?:at|in|on|from|\d)"
    r"|ライブ|ライヴ|リマスター|リミックス|现场|現場|라이브"
)
_FROM_A_FILM = re.compile(r"\s*from\s+[\"“']")
_PART = re.compile(r"\b(?:part|pt|parte|teil|no|vol|act|chapter) (\d+|[ivx]+|one|two|three)\b")
_NO_TITLE = re.compile(
    r"(?:unknown|untitled|no title|unknown (?:title|track)|(?:audio )?track \d+)"
)
_NO_ARTIST = {"unknown", "unknown artist", "no artist"}
_DASHES = "-–—? "


class _Letters(dict[int, str]):
    """A translation table that turns punctuation and symbols into spaces."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        kept = unicodedata.category(letter)[0] in "LNM"
        self[code] = _PLAIN_LETTERS.get(letter, letter) if kept else " "
        return self[code]


_LETTERS = _Letters()


def fold(name: str) -> str:
    """Lower-case words, without accents or punctuation. A name such as "!!!" stays as it is."""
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


def song_key(title: str, artist: str) -> str | None:
    """What all versions of a song share, or None where the names say too little."""
    if not title.strip(_DASHES) or not artist.strip(_DASHES):
        return None
    song, performer = _song_name(title), fold(artist)
    if _NO_TITLE.fullmatch(song) or performer in _NO_ARTIST:
        return None
    return f"{performer}\n{song}"


def _song_name(title: str) -> str:
    """The folded title, less the suffixes that name a version and not a different piece."""
    text = unicodedata.normalize("NFKC", title).casefold().strip()
    # A title may open with a bracket, and that one is never a suffix.
    name, *suffixes = _SUFFIX_START.split(text[1:])
    words = [fold(_BARE_GUESTS.sub("", text[:1] + name))]
    for suffix in suffixes:
        inside, _, after = suffix.replace("]", ")").partition(")")
        words += [_naming_words(inside), _naming_words(after)]
    return _PART.sub(r"part \1", " ".join(filter(None, words)))


def _naming_words(suffix: str) -> str:
    if not any(letter.isalnum() for letter in suffix):
        return ""
    if _GUEST_SUFFIX.match(suffix) or _FROM_A_FILM.match(suffix):
        return ""
    words = fold(suffix)
    if _VERSION_WORDS.search(unicodedata.normalize("NFC", words)):
        return " ".join(part[0] for part in _PART.finditer(words))
    return words
