"""Slices of Spotify's Million Playlist Dataset (Chen, Lamere, Schedl and Zamani 2018)."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from tunehelm.catalog.arrays import Ragged
from tunehelm.catalog.batch import Batch, Playlists, Report
from tunehelm.catalog.mentions import Codes, Mention
from tunehelm.catalog.names import split_credits
from tunehelm.catalog.records import Standing
from tunehelm.sources.codes import as_spotify_id
from tunehelm.sources.names import LONGEST_NAME, plain_name
from tunehelm.sources.text import UnreadableError, read_text

START = re.compile(
    rb'\s*\{\s*"(info"\s*:\s*\{[^}]*"slice"|playlists"\s*:.*?"(pid|track_uri)")', re.S
)


class _Entry(BaseModel):
    pos: int
    track_uri: str = Field(min_length=1, max_length=LONGEST_NAME)
    track_name: str
    artist_name: str
    album_name: str = ""
    duration_ms: int = Field(0, lt=2**31)


class _Playlist(BaseModel):
    pid: int
    name: str = ""
    tracks: list[Any]


def read(path: Path) -> Batch:
    report = Report()
    places: dict[str, int] = {}
    mentions: list[Mention] = []
    names: dict[str, str] = {}
    rows: dict[str, list[int]] = {}
    for playlist in _valid(_Playlist, _listed(path), report, "not a playlist with a pid"):
        entries = _valid(_Entry, playlist.tracks, report, "not a track with a URI and names")
        entries.sort(key=lambda entry: entry.pos)
        for entry in entries:
            if places.setdefault(entry.track_uri, len(mentions)) == len(mentions):
                mentions.append(_mention(entry))
        names[str(playlist.pid)] = plain_name(playlist.name)
        rows[str(playlist.pid)] = [places[entry.track_uri] for entry in entries]
    tracks = Ragged.of(list(rows.values()))
    playlists = Playlists(list(names), list(names.values()), tracks, [True] * len(names))
    return Batch(path, "Million Playlist", "mpd", mentions, playlists=playlists, report=report)


def _listed(path: Path) -> list[Any]:
    text = read_text(path)
    try:
        return list(json.loads(text)["playlists"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise UnreadableError(f"It is not a whole slice ({error}). Copy it again.") from error


def _valid(model: type[BaseModel], items: list[Any], report: Report, reason: str) -> list[Any]:
    valid = []
    for item in items:
        try:
            valid.append(model.model_validate(item))
        except ValidationError:
            report.leave_out(reason)
    return valid


def _mention(entry: _Entry) -> Mention:
    return Mention(
        entry.track_uri,
        Standing.LISTED,
        plain_name(entry.track_name),
        split_credits(plain_name(entry.artist_name)),
        plain_name(entry.album_name),
        columns={"duration_ms": entry.duration_ms} if entry.duration_ms > 0 else {},
        codes=Codes(spotify=as_spotify_id(entry.track_uri)),
    )
