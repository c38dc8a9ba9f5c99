"""Naming a file from its path, where its tags do not."""

import os
import re
from collections.abc import Sequence

from tunehelm.sources.folders.probing import Tags
from tunehelm.sources.names import DASH

DISC_FOLDER = re.compile(r"(?:cd|dis[ck])[ _-]*(\d{1,2})\b.*", re.IGNORECASE)
# "07 - ", "7. ", "1-07 " and "07 ", but not the "99 " of "99 Luftballons" or "2 " of "2 Become 1".
_NUMBERED = re.compile(r"(?:(\d)-)?(\d{1,3}(?=\s*[-.)]\s|[.-]\D)|[0-2]\d(?= )|(?<=-)\d\d)[-.)\s]+")
# Folders that sort music, and name no artist or album.
_SHELF = re.compile(
    r"(?:my )?music|audio|downloads|library|misc|unsorted|mp3s?|flac", re.IGNORECASE
)
_YEAR = r"(19\d\d|20\d\d)"
_DATED = re.compile(rf"^{_YEAR}\s-\s|^[(\[]{_YEAR}[)\]][\s-]+|\s[(\[]{_YEAR}[)\]]$")


def readable(name: str) -> str:
    """A name whose bytes are not UTF-8 is most often from an old Windows system."""
    try:
        return os.fsencode(name).decode()
    except UnicodeDecodeError:
        return os.fsencode(name).decode("cp1252", "replace")


def tags_from_path(folders: Sequence[str], stem: str) -> Tags:
    """Read Artist/Album/Disc 1/01 Title, or Artist - Title. `folders` lie within the library."""
    tags = _from_folders([_spaced(name) for name in folders])
    title = _spaced(stem)
    if (number := _NUMBERED.match(title)) and title[number.end() :]:
        tags |= {"track": number[2], "disc": number[1] or tags.get("disc", "")}
        title = title[number.end() :]
    first, *rest = DASH.split(title)
    if rest and tags.get("artist", first).casefold() in (first.casefold(), "various artists"):
        numbered = len(rest) > 1 and rest[-2].isdecimal()
        tags |= {"artist": first} | ({"track": rest[-2]} if numbered else {})
        title = rest[-1] if numbered else " - ".join(rest)
    return {name: [text] for name, text in (tags | {"title": title}).items() if text}


def _from_folders(folders: list[str]) -> dict[str, str]:
    tags, folders = {}, [name for name in folders if not _SHELF.fullmatch(name)]
    if folders and (disc := DISC_FOLDER.fullmatch(folders[-1])):
        tags["disc"] = disc[1]
        folders = folders[:-1]
    if not folders:
        return tags
    album = folders[-1]
    if dated := _DATED.search(album):
        tags["year"], album = "".join(dated.groups("")), _DATED.sub("", album)
    artist, *rest = DASH.split(album, maxsplit=1)
    if len(folders) > 1 and artist != folders[-2]:
        return tags | {"artist": folders[-2], "album": album}
    return tags | ({"artist": artist, "album": rest[0]} if rest else {"album": album})


def _spaced(name: str) -> str:
    text = readable(name)
    return text if " " in text else text.replace("_", " ").strip() or text
