"""From a file's tags to what the library keeps of them."""

import re
from collections.abc import Callable, Iterable
from itertools import islice

from tunehelm.catalog.mentions import Codes, Mention
from tunehelm.catalog.names import fold, split_credits
from tunehelm.catalog.records import Standing
from tunehelm.sources.codes import as_isrc, as_mbid
from tunehelm.sources.folders.probing import Tags
from tunehelm.sources.names import plain_name

_ORIGINAL_DATES = ("originaldate", "originalyear", "original year", "tdor", "tory", "tor")
_ALBUM_ARTISTS = ("albumartist", "album artist", "album_artist")
_YEAR = re.compile(r"(?<!\d)(1[89]\d\d|20\d\d)(?:\d{4})?(?!\d)")
_NUMBER = re.compile(r"^0*([1-9]\d{0,3})(?:/|$)")
_UFID_OWNER = "http://musicbrainz.org\0"
_GENRE_BREAK = re.compile(r";|\s/\s")
_MOST_VALUES = 100  # of one tag
# What rippers write where they know nothing.
_UNKNOWN = re.compile(r"[<\[]?unknown(?: artist| album| title| genre)?[>\]]?", re.IGNORECASE)
_VARIOUS = ("various artists", "various", "va")


def mention_of(tags: Tags) -> Mention:
    """It has no id and no location yet."""
    album_artist = _first(tags, *_ALBUM_ARTISTS)
    year = _search(_YEAR, _values(tags, *_ORIGINAL_DATES, "year"))
    numbers = {
        "year": year,
        "track_number": _search(_NUMBER, _values(tags, "track")),
        "disc_number": _search(_NUMBER, _values(tags, "disc")),
    }
    texts = {"album_artist": album_artist, "label": _first(tags, "label", "publisher")}
    genres = (part.strip() for text in _values(tags, "genre") for part in _GENRE_BREAK.split(text))
    return Mention(
        "",
        Standing.LISTED,
        title=_first(tags, "title"),
        artists=_artists(tags, album_artist),
        album=_first(tags, "album"),
        genres=tuple(dict.fromkeys(filter(None, genres))),
        columns={name: float(text) for name, text in numbers.items() if text}
        | {name: text for name, text in texts.items() if text},
        codes=_codes(tags),
    )


def first_code(as_code: Callable[[str], str], texts: Iterable[str]) -> str:
    return next(filter(None, map(as_code, texts)), "")


def _values(tags: Tags, *names: str) -> list[str]:
    """ID3v2.4 parts the values of one tag with a null."""
    parts = (part for name in names for text in tags.get(name, ()) for part in text.split("\0"))
    cleaned = map(plain_name, islice(parts, _MOST_VALUES))
    return [text for text in cleaned if text and not _UNKNOWN.fullmatch(text)]


def _first(tags: Tags, *names: str) -> str:
    return next(iter(_values(tags, *names)), "")


def _search(pattern: re.Pattern[str], texts: Iterable[str]) -> str:
    return next((match[1] for text in texts if (match := pattern.search(text))), "")


def _codes(tags: Tags) -> Codes:
    # Picard's "track id" is the recording's. Its "release track id" is another thing.
    mbids = _values(tags, "musicbrainz_trackid", "musicbrainz track id")
    mbids += [text.removeprefix(_UFID_OWNER) for text in tags.get("ufid", ())]
    return Codes(first_code(as_mbid, mbids), first_code(as_isrc, _values(tags, "isrc")))


def _artists(tags: Tags, album_artist: str) -> tuple[str, ...]:
    credits = _values(tags, "artist", "artists")
    if not credits and fold(album_artist) not in _VARIOUS:
        credits = [album_artist]
    id_lists = _values(tags, "musicbrainz artist id", "musicbrainz_artistid")
    ids = [id_ for text in id_lists for id_ in re.split("[/;]", text) if as_mbid(id_)]
    names = [
        name
        for credit in dict.fromkeys(credits)
        for part in _between_slashes(credit, len(ids), album_artist)
        for name in split_credits(part)
    ]
    unique = {fold(name): name for name in reversed(names)}
    keys = list(dict.fromkeys(map(fold, names)))
    return tuple(unique[key] for key in keys if not _joins_others(key, keys))


def _between_slashes(credit: str, ids: int, album_artist: str) -> list[str]:
    """ID3v2.3 joins artists with "/", which is also in names, so a bare one needs evidence."""
    parts = credit.split("/")
    if len(parts) == ids and split_credits(credit) == (credit,):
        return parts
    if not ids and album_artist and credit.startswith(f"{album_artist}/"):
        return [album_artist, credit[len(album_artist) + 1 :]]
    return [credit] if ids == 1 or credit == album_artist else credit.split(" / ")


def _joins_others(key: str, keys: list[str]) -> bool:
    """tinytag gives a credit such as "A & B" and the list of its artists as one list."""
    return sum(f" {other} " in f" {key} " for other in keys if other != key) > 1
