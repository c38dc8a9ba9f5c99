"""Where an Exportify file keeps each field. exportify.app translates its headers."""

import re
from difflib import SequenceMatcher
from itertools import permutations

from rapidfuzz.distance import Indel

from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.sources.histories.rows import Header, named_columns
from tunehelm.sources.tables.roles import Roles, header_key
from tunehelm.sources.text import UnreadableError

# For each field: its English headers, and its place in exportify.app's files in any language.
_FIELDS = {
    "uri": ("Track URI|Spotify ID|Track ID", 0),
    "title": ("Track Name", 1),
    "artist_uris": ("Artist URI(s)|Artist IDs", 2),
    "artists": ("Artist Name(s)", 3),
    "album": ("Album Name", 5),
    "year": ("Album Release Date|Release Date", 8),
    "disc_number": ("Disc Number", 10),
    "track_number": ("Track Number", 11),
    "duration_ms": ("Track Duration (ms)|Duration (ms)", 12),
    "popularity": ("Popularity", 15),
    "isrc": ("ISRC", 16),
}
_OPTIONAL = {"genres": "Artist Genres|Genres", "label": "Label|Record Label"}
_OPTIONAL |= {name: name for name in ACOUSTIC_COLUMNS}
# The fixed columns open with the URI and the name of the track, artist, album and album artist.
_FIXED_COLUMNS, _URIS, _NAMES = 19, (0, 2, 4, 6), (1, 3, 5, 7)
# After them may come the artist's genres, and then either or both of these groups.
_FEATURES = "danceability energy key loudness mode speechiness acousticness instrumentalness liveness valence tempo time_signature"  # noqa: E501
_GROUPS = (_FEATURES.split(), ["album_genres", "label", "copyrights"])
_SHORTEST_WORD = 5  # for "artist", in any of its languages
_FRACTION = r"([.,]\d*)?([eE]\+?0+[012]?)?"
# What a fixed column holds where it is not blank. A spreadsheet may have respelt the numbers.
_CONTENTS = {
    0: r"spotify:(?!artist|album|user).*",
    2: r"spotify:(artist|show):.*",
    4: r"spotify:(album|show):.*",
    **dict.fromkeys(_NAMES, r"(?i)(?!https?:|spotify:|true$|false$|\d{4}-\d\d-\d\dT).*"),
    8: r"(?!\d{6}|.*T\d).*\d\d.*",
    **dict.fromkeys((9, 13), r"http.*"),
    10: rf"\d{_FRACTION}",
    12: r"0|\d[^T]{3,}",
    **dict.fromkeys((11, 15), rf"\d{{1,3}}{_FRACTION}"),
}


def is_header(cells: list[str]) -> bool:
    return is_english(cells) or _is_translated(cells)


def is_english(cells: list[str]) -> bool:
    names = set(map(header_key, cells))
    # A table that has gained a playlist column is no longer one playlist.
    joined = any(name.startswith("playlist") for name in names)
    has_ids = not names.isdisjoint(("trackuri", "spotifyid", "trackid"))
    return {"trackname", "artistnames", "addedat"} <= names and has_ids and not joined


def columns_of(header: Header, rows: list[list[str]]) -> dict[str, int | None]:
    if is_english(header.cells):
        names = {field: english for field, (english, _) in _FIELDS.items()} | _OPTIONAL
        return dict(zip(names, named_columns(header, *names.values()), strict=True))
    if not (_has_headers_in_order(header.cells) and _has_contents_in_order(rows)):
        raise UnreadableError(
            "It is from Exportify, with translated headers, and its columns have been moved or "
            "removed. Export it again, or export it in English, where their order does not matter."
        )
    places = {field: at for at, field in enumerate(_optional(header.cells, rows), _FIXED_COLUMNS)}
    fixed = {field: place for field, (_, place) in _FIELDS.items()}
    return {**fixed, **{field: places.get(field) for field in _OPTIONAL}}


def _is_translated(cells: list[str]) -> bool:
    """Only "ISRC" and "URI" are the same in every language."""
    words = [cell.upper() for cell in cells]
    has_marks = "ISRC" in words and sum("URI" in word for word in words) >= len(_URIS)
    return has_marks and "artist" not in Roles({}).assign(cells)


def _has_headers_in_order(cells: list[str]) -> bool:
    """Names cannot be told apart by their content, but each is headed much as its URI is."""
    words = [cell.upper() for cell in cells]
    if len(words) < _FIXED_COLUMNS or words.index("ISRC") != _FIELDS["isrc"][1]:
        return False

    def likeness(names: tuple[int, ...]) -> float:
        pairs = zip(_URIS, names, strict=True)
        return sum(Indel.normalized_similarity(words[uri], words[name]) for uri, name in pairs)

    has_uris = all("URI" in words[at] for at in _URIS) and len(words[2]) < len(words[6])
    return has_uris and max(permutations(_NAMES), key=likeness) == _NAMES


def _has_contents_in_order(rows: list[list[str]]) -> bool:
    for column, form in _CONTENTS.items():
        fits = [bool(re.fullmatch(form, row[column], re.DOTALL)) for row in rows if row[column]]
        if 2 * sum(fits) < len(fits):
            return False
    return True


def _optional(cells: list[str], rows: list[list[str]]) -> list[str]:
    """The fields after the fixed ones. A column that the user has added is none of them."""
    spare = [cell.casefold() for cell in cells[_FIXED_COLUMNS:] if cell]
    artists = cells[_FIELDS["artists"][1]].casefold()
    shared = SequenceMatcher(None, artists, "".join(spare[:1])).find_longest_match()
    # Where features follow, words in the first column can only be genres.
    firsts = (row[_FIXED_COLUMNS][:1] for row in rows)
    has_words = len(spare) > len(_GROUPS[0]) and any(map(str.isalpha, firsts))
    fields = ["genres"] if has_words or shared.size >= _SHORTEST_WORD else []
    for group in _GROUPS:
        if len(fields) + len(group) <= len(spare):
            fields += group
    return fields
