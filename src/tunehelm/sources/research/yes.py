"""Yes.com radio playlists with Last.fm tags (Chen, Moore, Turnbull and Joachims 2012)."""

import html
import re
from hashlib import blake2b
from pathlib import Path

import numpy as np

from tunehelm.catalog.arrays import Ints, Ragged, offsets_of
from tunehelm.catalog.batch import Batch, Playlists, Report
from tunehelm.catalog.mentions import Mention
from tunehelm.catalog.names import split_credits
from tunehelm.catalog.records import Standing
from tunehelm.errors import InputError
from tunehelm.sources.names import plain_name
from tunehelm.sources.text import read_lines

SONGS = "song_hash.txt"
COMPANIONS: tuple[str, ...] = ("train.txt", "test.txt", "tags.txt", "tag_hash.txt")

# What each file's playlist numbers are prefixed with.
_PLAYLIST_FILES = {"train.txt": "", "test.txt": "test-"}
_HEADER_LINES = 2  # the songs' ids at Yes.com, and how often each appears
_UNNAMED = ("", "-")
# Some lists of guests are cut off before their closing bracket.
_GUESTS = re.compile(r"(?:\s*[(\[]|\s)w/\.?\s*([^()\[\]]+)[)\]]?")
_BETWEEN_GUESTS = re.compile(r",\s+(?!Jr)|\s+(?:&|[Aa]nd)\s+")
_ENTITY = re.compile(r"&#?\w+;")


def read(path: Path) -> Batch:
    """Read the whole folder that this file is in."""
    folder, report = path.parent, Report()
    songs = _songs(folder, report)
    # Each edition numbers its songs from 0, so each is a source of its own.
    edition = blake2b(repr(songs).encode(), digest_size=4).hexdigest()
    tags = _tags(folder)
    mentions = [_mention(number, *songs[number], tags.get(number, ())) for number in songs]
    places = {mention.id: place for place, mention in enumerate(mentions)}
    playlists = _playlists(folder, places, report)
    mentions += [Mention(number) for number in list(places)[len(mentions) :]]
    return Batch(folder, "Yes.com", f"yes-{edition}", mentions, playlists=playlists, report=report)


def _songs(folder: Path, report: Report) -> dict[str, tuple[str, str]]:
    songs = {}
    for line in filter(str.strip, read_lines(folder / SONGS)):
        cells = [_unescape(cell) for cell in line.split("\t")]
        if len(cells) == 3 and cells[0].isdecimal():
            songs[cells[0]] = cells[1], cells[2]
        else:
            report.leave_out(f"not a number, title and artist in {SONGS}")
    if not songs:
        raise InputError(f"{SONGS} has no line with a number, title and artist. Copy it again.")
    return songs


def _tags(folder: Path) -> dict[str, tuple[str, ...]]:
    if not (folder / "tags.txt").exists() or not (folder / "tag_hash.txt").exists():
        return {}
    pairs = (line.partition(",") for line in read_lines(folder / "tag_hash.txt"))
    names = {number.strip(): _unescape(name) for number, _, name in pairs}
    return {
        str(song): tuple(names[tag] for tag in line.split() if tag in names)
        for song, line in enumerate(read_lines(folder / "tags.txt"))
    }


def _mention(number: str, title: str, artist: str, tags: tuple[str, ...]) -> Mention:
    if title in _UNNAMED:
        return Mention(number)
    lists = _GUESTS.findall(artist) + _GUESTS.findall(title)
    guests = [guest.strip() for names in lists for guest in _BETWEEN_GUESTS.split(names)]
    credited = (*split_credits(_GUESTS.sub("", artist)), *guests)
    artists = tuple(dict.fromkeys(name for name in credited if name not in _UNNAMED))
    return Mention(number, Standing.LISTED, title, artists, genres=tags)


def _playlists(folder: Path, places: dict[str, int], report: Report) -> Playlists:
    """A song number that `places` lacks is added to it."""
    files = [name for name in _PLAYLIST_FILES if (folder / name).exists()]
    if not files:
        raise InputError("Neither train.txt nor test.txt is beside it. Copy the whole folder.")
    ids: list[str] = []
    rows: list[Ints] = []
    for name in files:
        lines = filter(None, map(str.split, read_lines(folder / name)[_HEADER_LINES:]))
        for number, songs in enumerate(lines):
            if not "".join(songs).isdecimal():
                report.leave_out(f"not a list of song numbers in {name}")
                continue
            ids.append(f"{_PLAYLIST_FILES[name]}{number}")
            rows.append(np.array([places.setdefault(song, len(places)) for song in songs], "i4"))
    entries = np.concatenate([np.zeros(0, np.int32), *rows])
    tracks = Ragged(offsets_of([len(row) for row in rows]), entries)
    return Playlists(ids, [""] * len(ids), tracks, [True] * len(ids))


def _unescape(text: str) -> str:
    # html.unescape alone would also rewrite "&not" in "this&nothing".
    name = plain_name(text).replace("\\/", "/")
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), name)
