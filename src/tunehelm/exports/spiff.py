"""XSPF, and JSPF, which is the same playlist in JSON."""

import json
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from tunehelm.catalog.playlist_marks import MADE_BY, TRACK_URI, VLC_APPLICATION, VLC_NAMESPACE
from tunehelm.exports.lines import has_span, vlc_options
from tunehelm.exports.text import as_uri, one_line
from tunehelm.mixing.request import Mix, Pick


def as_xspf(mix: Mix, name: str) -> bytes:
    playlist = ElementTree.Element("playlist", version="1", xmlns="http://xspf.org/ns/0/")
    ElementTree.SubElement(playlist, "title").text = one_line(name)
    ElementTree.SubElement(playlist, "creator").text = MADE_BY
    track_list = ElementTree.SubElement(playlist, "trackList")
    for track in mix.tracks:
        element = ElementTree.SubElement(track_list, "track")
        for tag, value in _fields(track).items():
            for item in value if isinstance(value, list) else [value]:
                ElementTree.SubElement(element, tag).text = one_line(str(item))
        if has_span(track):
            _add_span(element, track)
    ElementTree.indent(playlist)
    return ElementTree.tostring(playlist, encoding="UTF-8", xml_declaration=True) + b"\n"


def as_jspf(mix: Mix, name: str) -> bytes:
    playlist = {"title": name, "creator": MADE_BY, "track": list(map(_fields, mix.tracks))}
    return f"{json.dumps({'playlist': playlist}, indent=2)}\n".encode()


def _add_span(element: ElementTree.Element, track: Pick) -> None:
    attributes = {"application": VLC_APPLICATION, "xmlns:vlc": VLC_NAMESPACE}
    extension = ElementTree.SubElement(element, "extension", attributes)
    for option in vlc_options(track):
        ElementTree.SubElement(extension, "vlc:option").text = option


def _fields(track: Pick) -> dict[str, Any]:
    """What is known of a track, in the order that the XSPF schema fixes."""
    own_uri = TRACK_URI + quote(track.id, safe="", errors="surrogateescape")
    fields = {
        "location": track.path and [as_uri(track.path)],
        "identifier": list(filter(None, [track.id and own_uri, track.spotify_uri])),
        "title": track.title,
        "creator": ", ".join(track.artists),
        "annotation": track.reason,
        "album": track.album,
        "duration": track.duration_ms,
    }
    return {tag: value for tag, value in fields.items() if value}
