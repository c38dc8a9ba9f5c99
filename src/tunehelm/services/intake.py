"""Tracks and listens that a program sends as records. They take the way of any imported table."""

# Pydantic copies each default, so lists are safe as defaults.
# ruff: noqa: RUF012

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from tunehelm.catalog.batch import TABLES, Batch, Count, Listens
from tunehelm.catalog.dataset import OWNER
from tunehelm.catalog.mentions import Location, Mention
from tunehelm.catalog.names import fold, split_credits
from tunehelm.catalog.records import Standing
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.mixing import remote
from tunehelm.mixing.request import Moment, Year
from tunehelm.mixing.schema import Schema, UserInput
from tunehelm.services.home import Home
from tunehelm.services.own_playlists import known_mentions
from tunehelm.services.tokens import checked_name
from tunehelm.store.listeners import stored_spelling

WEEK_MS = 7 * 86_400_000
_OWN_FIELDS = ("year", "duration_ms", "popularity", "label")

Name = Annotated[str, Field(max_length=1000)]
Names = Annotated[list[Name], Field(max_length=100)]
Milliseconds = Annotated[float, Field(ge=0, le=WEEK_MS)]
# Models square these in single precision.
Number = Annotated[float, Field(ge=-1e15, le=1e15)]


class _Named(UserInput):
    track_id: Name = ""
    title: Name = ""
    artist: Name = ""  # a credit such as "A feat. B"
    artists: Names = []
    album: Name = ""

    @model_validator(mode="after")
    def _identified(self) -> Self:
        if not (self.track_id.strip() or (self.title.strip() and self._artists())):
            raise ValueError("Give a track_id, or else an artist and a title.")
        return self

    def _artists(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self.artists))) or split_credits(self.artist)

    def _mention(self, standing: Standing, more: Mention | None = None) -> Mention:
        title, artists = self.title.strip(), self._artists()
        standing = standing if title or artists else Standing.PLACEHOLDER
        mention = Mention(self.track_id.strip(), standing, title, artists, self.album.strip())
        mention = mention.filled_from(more) if more else mention
        return mention if mention.id else mention.known_by_names()


class TrackRecord(_Named):
    """A known id is updated in place, and a field that is left out keeps its value."""

    label: Name | None = None
    genres: Names = []
    year: Year | None = None
    duration_ms: Milliseconds | None = None
    popularity: Number | None = None
    path: Annotated[str, Field(max_length=4096)] = ""
    available: bool | None = None
    # Acoustic columns under Spotify's names, and any others, for `where`.
    columns: Annotated[dict[Name, Number | Name], Field(max_length=200)] = {}

    @model_validator(mode="after")
    def _usable_columns(self) -> Self:
        for name, value in self._columns().items():
            if not name or name in _OWN_FIELDS:
                raise ValueError(f"columns cannot hold {name!r}. Rename it, or move it out.")
            if name in ACOUSTIC_COLUMNS and isinstance(value, str):
                raise ValueError(f"columns.{name} must be a number, not {value[:50]!r}.")
        return self

    def mention(self) -> Mention:
        more = Mention(
            "",
            Standing.LISTED if self.path else Standing.PLACEHOLDER,
            genres=tuple(dict.fromkeys(filter(None, map(str.strip, self.genres)))),
            locations=(Location(self.path),) if self.path else (),
            available=self.available,
            columns=self._columns() | self.model_dump(include=set(_OWN_FIELDS), exclude_none=True),
        )
        return self._mention(Standing.LISTED, more)

    def _columns(self) -> dict[str, float | str]:
        return {fold(name).replace(" ", "_"): value for name, value in self.columns.items()}


class ListenRecord(_Named):
    """A listener, a track and a second make one listen, however often it is sent."""

    time: Moment  # of the start: Unix seconds, or ISO 8601, in UTC unless it names a zone
    listener: str | None = None
    ms_played: Milliseconds | None = None
    skipped: bool | None = None

    def mention(self) -> Mention:
        return self._mention(Standing.HEARD)


class Taken(Schema):
    counts: dict[str, Count]  # by kind: tracks, listens


def add_tracks(home: Home, tracks: Sequence[TrackRecord]) -> Taken:
    mentions, _ = _distinct([track.mention() for track in tracks])
    with home.store(create=True).writing() as writer:
        return Taken(counts=writer.write(Batch(Path(), "records", TABLES, mentions)).counts)


def add_listens(home: Home, listens: Sequence[ListenRecord]) -> Taken:
    said = [listen.mention() for listen in listens]
    whose = [listen.listener or OWNER for listen in listens]
    with home.store(create=True).transaction() as connection:
        spelt = {name: stored_spelling(connection, checked_name(name)) for name in set(whose)}
        if not remote.is_trusted():  # one listener may neither add an id nor describe its track
            known_mentions(connection, [mention.id for mention in said if mention.has_id])
            said = [Mention(mention.id) if mention.has_id else mention for mention in said]
    mentions, tracks = _distinct(said)
    names, listeners = np.unique([spelt[name] for name in whose], return_inverse=True)
    columns = Listens(
        listeners,
        np.array(tracks, np.int32),
        np.array([_seconds(listen.time) for listen in listens]),
        np.array([listen.skipped for listen in listens], float),
        np.array([listen.ms_played for listen in listens], float),
    )
    batch = Batch(Path(), "records", TABLES, mentions, names.tolist(), listens=columns)
    with home.store(create=True).writing() as writer:
        return Taken(counts=writer.write(batch).counts)


def _distinct(mentions: Sequence[Mention]) -> tuple[list[Mention], list[int]]:
    """One mention for each id, and the place of each given one among them."""
    merged: dict[str, Mention] = {}
    for mention in mentions:
        earlier = merged.get(mention.id)
        merged[mention.id] = earlier.updated_by(mention) if earlier else mention
    places = {id_: place for place, id_ in enumerate(merged)}
    return list(merged.values()), [places[mention.id] for mention in mentions]


def _seconds(time: datetime) -> float:
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
