"""Parsers of the playlist formats. Paths come out as they are written, less any URI escapes."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from tunehelm.catalog.playlist_marks import MADE_BY, VLC_M3U_OPTION, VLC_START
from tunehelm.errors import InputError
from tunehelm.sources.names import DASH
from tunehelm.sources.playlists.entries import Entry, Listing
from tunehelm.sources.text import read_text

URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://|(?i:file:|spotify:)")
_STARTS = {
    ".m3u": re.compile(rb"\W*#EXTM3U"),
    ".pls": re.compile(rb"\W*\[playlist\]", re.IGNORECASE),
    ".xspf": re.compile(rb"\W*<.*xspf\.org/ns/0", re.DOTALL),
    ".jspf": re.compile(rb'\W*\{\s*"playlist"\s*:\s*\{'),
}
_PLS_LINE = re.compile(r"^[ \t]*(file|title|length)(\d{1,9})[ \t]*=(.*)", re.I | re.MULTILINE)
_EXTINF = re.compile(r'#EXTINF:\s*([^\s,]*)(?:"[^"]*"|[^,])*,?(.*)', re.IGNORECASE)
_LONGEST_MS = 2**31


def suffix_by_content(head: bytes) -> str | None:
    return next((suffix for suffix, start in _STARTS.items() if start.match(head)), None)


def parse_m3u(path: Path) -> Listing:
    lines = [line.strip() for line in _text_of(path).split("\n")]
    name, entries, entry = "", [], Entry()
    for line in filter(None, lines):
        if info := _EXTINF.match(line):
            entry = _described(entry, info[2], info[1])
        elif line.startswith(VLC_M3U_OPTION + VLC_START):
            entry = replace(entry, start_ms=_milliseconds(line.partition("=")[2], 1000))
        elif line.upper().startswith("#PLAYLIST:"):
            name = line.partition(":")[2].strip()
        elif not line.startswith("#"):
            entries.append(replace(entry, paths=(_unquoted(line),)))
            entry = Entry()
    return Listing("M3U", name, entries, f"# {MADE_BY}" in lines)


def parse_pls(path: Path) -> Listing:
    text, numbered = _text_of(path), defaultdict[int, dict[str, str]](dict)
    for key, number, value in _PLS_LINE.findall(text):
        numbered[int(number)][key.lower()] = value.strip()
    entries = [
        _described(Entry((_unquoted(it["file"]),)), it.get("title", ""), it.get("length", ""))
        for _, it in sorted(numbered.items())
        if it.get("file")
    ]
    return Listing("PLS", "", entries, f"; {MADE_BY}" in text.split("\n"))


def parse_xspf(path: Path) -> Listing:
    try:
        playlist = ElementTree.fromstring(read_text(path).lstrip())
    except (ParseError, DefusedXmlException) as error:
        raise InputError(f"It is not well-formed XSPF ({error}). Export it again.") from error
    tracks = map(_children, playlist.iterfind("{*}trackList/{*}track"))
    return _spiff("XSPF", _children(playlist), tracks)


def parse_jspf(path: Path) -> Listing:
    text = read_text(path)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not well-formed JSON ({error}). Export it again.") from error
    playlist = document.get("playlist") if isinstance(document, dict) else None
    if not isinstance(playlist, dict):
        raise InputError('It is not JSPF, which is an object with a "playlist". Export it again.')
    tracks = (it if isinstance(it, dict) else {} for it in _as_list(playlist.get("track") or []))
    return _spiff("JSPF", playlist, tracks)


PARSERS: dict[str, Callable[[Path], Listing]] = {
    ".m3u": parse_m3u,
    ".m3u8": parse_m3u,
    ".pls": parse_pls,
    ".xspf": parse_xspf,
    ".jspf": parse_jspf,
}


def _text_of(path: Path) -> str:
    """A byte that is not UTF-8 is kept as it is, since it may be part of a file's name."""
    content = path.read_bytes()
    if b"\0" in content:  # UTF-16, or no text at all
        return read_text(path)
    return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig", "surrogateescape"))


def _unquoted(line: str) -> str:
    """Windows puts quotes around a path that is copied."""
    return line[1:-1] if len(line) > 2 and line[0] == line[-1] == '"' else line


def _described(entry: Entry, names: str, seconds: str) -> Entry:
    *artist, title = DASH.split(names.strip(), maxsplit=1)
    duration_ms = _milliseconds(seconds, 1000)
    return replace(entry, title=title, artist="".join(artist), duration_ms=duration_ms)


def _milliseconds(number: str, unit: int) -> int | None:
    try:
        value = float(number) * unit
    except ValueError:
        value = math.nan
    return round(value) if 0 < value < _LONGEST_MS else None


def _children(element: Element) -> dict[str, list[str]]:
    """The texts by tag. VLC's options are within an extension."""
    texts = defaultdict(list)
    for child in [*element, *element.iterfind("{*}extension/{*}option")]:
        texts[child.tag.rpartition("}")[2]].append(child.text or "")
    return texts


def _spiff(format_: str, playlist: dict[str, Any], tracks: Iterable[dict[str, Any]]) -> Listing:
    entries = [
        Entry(
            tuple(map(_from_uri, _texts(track, "location"))),
            title=_text(track, "title"),
            artist=_text(track, "creator"),
            album=_text(track, "album"),
            duration_ms=_milliseconds(_text(track, "duration"), 1),
            start_ms=_vlc_start(_texts(track, "option")),
            identifiers=tuple(_texts(track, "identifier")),
        )
        for track in tracks
    ]
    return Listing(
        format_, _text(playlist, "title"), entries, MADE_BY in _texts(playlist, "creator")
    )


def _vlc_start(options: list[str]) -> int | None:
    starts = (it.removeprefix(VLC_START) for it in options if it.startswith(VLC_START))
    return _milliseconds(next(starts, ""), 1000)


def _from_uri(location: str) -> str:
    """A relative URI becomes a path. A URL is left for the resolver, as in the other formats."""
    return location if URL.match(location) else unquote(location, errors="surrogateescape")


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _texts(fields: dict[str, Any], name: str) -> list[str]:
    values = (it for it in _as_list(fields.get(name)) if isinstance(it, str | int | float))
    return [text for value in values if (text := str(value).strip())]


def _text(fields: dict[str, Any], name: str) -> str:
    return next(iter(_texts(fields, name)), "")
