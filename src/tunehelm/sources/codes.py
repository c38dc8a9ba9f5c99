"""Ids that mean the same in every source. Each function gives "" for a text that is not one."""

import re

_MBID = re.compile(r"(?:\S*/recording/)?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/?")
_ISRC = re.compile(r"[A-Z]{2}[A-Z0-9]{3}[0-9]{7}")
_SPOTIFY_ID = re.compile(
    r"(spotify:track:|https?://open\.spotify\.com/(?:intl-\w+/)?track/)?([0-9A-Za-z]{22})(?:\?\S*)?"
)


def as_mbid(text: str) -> str:
    """From a MusicBrainz id or a recording's URL."""
    match = _MBID.fullmatch(text.strip().lower())
    # Some taggers write zeros for an id that they do not have.
    return match[1] if match and match[1].strip("0-") else ""


def as_isrc(text: str) -> str:
    code = text.strip().upper().replace("-", "").replace(" ", "")
    return code if _ISRC.fullmatch(code) and code[2:].strip("0") else ""


def as_spotify_id(text: str, *, bare: bool = False) -> str:
    """From a track's URI or URL. `bare` accepts the id alone, where it is known to be Spotify's."""
    match = _SPOTIFY_ID.fullmatch(text.strip())
    return match[2] if match and (bare or match[1]) else ""
