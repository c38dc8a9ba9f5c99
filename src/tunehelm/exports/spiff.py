"""XSPF, and JSPF, which is the same playlist in JSON."""

import json
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from tunehelm.exports.text import as_uri, one_line
from tunehelm.mixing.request import Mix, Pick


def as_xspf(mix: Mix, name: str) -> bytes:
    playlist = ElementTree.Element("playlist", version="1", xmlns="http://xspf.org/ns/0/")
    ElementTree.SubElement(playlist, "title").text = one_line(name)
    track_list = ElementTree.SubElement(playlist, "trackList")
    for track in mix.tracks:
        element = ElementTree.SubElement(track_list, "track")
        for tag, value in _fields(track).items():
            for item in value if isinstance(value, list) else [value]:
                ElementTree.SubElement(element, tag).text = one_line(str(item))
    ElementTree.indent(playlist)
    return ElementTree.tostring(playlist, encoding="UTF-8", xml_declaration=True) + b"\n"


def as_jspf(mix: Mix, name: str) -> bytes:
    playlist = {"title": name, "track": [_fields(track) for track in mix.tracks]}
    return f"{json.dumps({'playlist': playlist}, indent=2)}\n".encode()


def _fields(track: Pick) -> dict[str, Any]:
    """What is known of a track, in the order that the XSPF schema fixes."""
    fields = {
        "location": track.path and [as_uri(track.path)],
        "identifier": [f"tunehelm:track:{quote(track.id, safe='', errors='surrogateescape')}"],
        "title": track.title,
        "creator": ", ".join(track.artists),
        "annotation": track.reason,
        "album": track.album,
        "duration": track.duration_ms,
    }
    return {tag: value for tag, value in fields.items() if value}
