"""Reading a playlist file, and naming its tracks as the store needs them."""

import os
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from tunehelm.catalog.mentions import Codes, Mention
from tunehelm.catalog.names import split_credits
from tunehelm.catalog.playlist_marks import TRACK_URI
from tunehelm.catalog.records import Standing
from tunehelm.errors import InputError
from tunehelm.sources.codes import as_isrc, as_mbid, as_spotify_id
from tunehelm.sources.file_urls import path_of_url
from tunehelm.sources.folders.fingerprints import digest
from tunehelm.sources.folders.kinds import HEAD_BYTES, suffix_of
from tunehelm.sources.folders.path_names import DISC_FOLDER, readable
from tunehelm.sources.folders.tags import first_code
from tunehelm.sources.names import plain_name
from tunehelm.sources.playlists.entries import Entry, Listing
from tunehelm.sources.playlists.formats import PARSERS, URL, suffix_by_content
from tunehelm.sources.playlists.locating import Locator

# A playlist of every track in a library of 200,000 files takes about 40 MB.
MAX_PLAYLIST_BYTES = 256 * 2**20
_MAX_PATH_LETTERS = 4096
_MAX_PATH_PARTS = 100
# A null, or half of a surrogate pair that stands for no byte. JSON can spell them; no store can.
_NOT_TEXT = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")


def read_playlist(path: Path, locator: Locator | None = None) -> Listing:
    """Its entries, with absolute paths. One that is on disk comes first, as it is spelt there."""
    listing, locator = _parse(path), locator or Locator()
    folder = Path(os.path.realpath(path)).parent
    entries = [_located(entry, folder, locator) for entry in listing.entries]
    return replace(listing, name=_clean(listing.name or path.stem), entries=entries)


def mention_of(entry: Entry) -> Mention | None:
    """None for a stream, and for an entry that says nothing by which a track could be found."""
    uris = [uri.removeprefix("isrc:") for uri in entry.identifiers]
    codes = Codes(*(first_code(as_code, uris) for as_code in (as_mbid, as_isrc, as_spotify_id)))
    if entry.is_stream or not (entry.paths or entry.title or any(codes)):
        return None
    numbers = {"duration_ms": entry.duration_ms, "start_ms": entry.start_ms}
    return Mention(
        f"p-{digest(entry.paths, entry.start_ms, entry.title, entry.artist, *codes)[:16]}",
        Standing.HEARD if entry.title else Standing.PLACEHOLDER,
        title=entry.title,
        artists=split_credits(entry.artist),
        album=entry.album,
        columns={name: float(number) for name, number in numbers.items() if number},
        has_id=False,
        codes=codes,
        points_to=entry.paths,
    )


def is_an_album(listing: Listing) -> bool:
    """Whether it only lists one folder's files in the order of their names, as rippers do."""
    paths = [PurePosixPath(entry.paths[0]) for entry in listing.entries if entry.paths]
    folders = {
        it.parent.parent if DISC_FOLDER.fullmatch(it.parent.name) else it.parent for it in paths
    }
    in_order = paths == sorted(set(paths), key=_by_number)
    return len(paths) == len(listing.entries) and len(folders) == 1 and in_order


def _by_number(path: PurePosixPath) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), str(path).casefold())


def _parse(path: Path) -> Listing:
    try:
        if path.stat().st_size > MAX_PLAYLIST_BYTES:
            raise InputError(f"It is larger than {MAX_PLAYLIST_BYTES // 2**20} MiB. Split it.")
        with path.open("rb") as file:
            suffix = suffix_by_content(file.read(HEAD_BYTES)) or suffix_of(str(path))
        if suffix not in PARSERS:
            raise InputError("It is not a playlist. Name an M3U, PLS, XSPF or JSPF file.")
        return PARSERS[suffix](path)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path.") from error


def _located(entry: Entry, folder: Path, locator: Locator) -> Entry:
    urls = [it for it in entry.paths if URL.match(it) and path_of_url(it) is None]
    places = [locator.locate(it, folder) for it in entry.paths if it not in urls and _is_path(it)]
    identifiers = (*entry.identifiers, *filter(as_spotify_id, urls))
    is_stream = bool(urls and not places and not identifiers)
    on_disk = [path for path, exists in places if exists]
    paths = [*on_disk, *map(os.path.realpath, on_disk), *(path for path, _ in places)]
    ours = (it.removeprefix(TRACK_URI) for it in identifiers if it.startswith(TRACK_URI))
    return replace(
        entry,
        paths=tuple(urls if is_stream else dict.fromkeys(paths)),
        is_stream=is_stream,
        title=_clean(entry.title),
        artist=_clean(entry.artist),
        album=_clean(entry.album),
        identifiers=identifiers,
        track_id=unquote(_NOT_TEXT.sub("", next(ours, ""))),
    )


def _is_path(location: str) -> bool:
    parts = location.count("/") + location.count("\\")
    is_short = len(location) <= _MAX_PATH_LETTERS and parts <= _MAX_PATH_PARTS
    return is_short and not _NOT_TEXT.search(location)


def _clean(text: str) -> str:
    return plain_name(readable(_NOT_TEXT.sub("", text)))
