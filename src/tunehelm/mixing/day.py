"""What a station asks of a mix, worked out once for all the attempts at it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints, distinct
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError
from tunehelm.mixing.aired import Airing, logged_plays
from tunehelm.mixing.alike import Alike, by_labels, by_people, by_song
from tunehelm.mixing.conditions import Condition
from tunehelm.mixing.day_schema import Pin, Quota
from tunehelm.mixing.filters import Filters
from tunehelm.mixing.meanings import interpret
from tunehelm.mixing.method import Context
from tunehelm.mixing.quotas import HOUR_SECONDS, Tally
from tunehelm.mixing.request import MixRequest

# A quota's tracks are scarce when there are under this many times as many as it needs.
AMPLE = 3
# For telling how many hours a length in tracks makes.
TRACKS_AN_HOUR = 17


@dataclass(frozen=True)
class Day:
    start: float  # Unix seconds
    told: list[Airing]  # by the request
    logged: list[Airing]
    pins: dict[int, int]  # the track at each position, from 1
    separations: dict[str, tuple[float, Alike]]  # in minutes
    tallies: list[tuple[Quota, Bools, Bools | None]]
    notes: list[str]

    @classmethod
    def of(
        cls,
        data: Dataset,
        request: MixRequest,
        context: Context,
        told: list[Airing],
        filters: Filters,
    ) -> Self:
        separations = _separations(data, request)
        reach = [60 * minutes for minutes, _ in separations.values()]
        reach += [HOUR_SECONDS for quota in request.quotas if quota.per == "hour"]
        logged = logged_plays(data, context, max(reach)) if reach else []
        pins, notes = _pins(data, request.pins, filters)
        tallies = []
        for quota in request.quotas:
            meets = Condition.parse(quota.where).passed_by(data)
            stock = np.flatnonzero(meets & filters.passed())
            tallies.append((quota, meets, _spared(data, request, quota, stock)))
            if quota.at_least and not len(stock) and not meets[list(pins.values())].any():
                notes.append(f"No track that passes the filters meets {quota.where.strip()}.")
        return cls(context.time, told, logged, pins, separations, tallies, notes)

    def new_tallies(self) -> list[Tally]:
        return [Tally(*parts) for parts in self.tallies]


def _separations(data: Dataset, request: MixRequest) -> dict[str, tuple[float, Alike]]:
    catalog, separations = data.catalog, {}
    if request.track_separation:
        separations["track"] = request.track_separation, by_song(catalog)
    if request.artist_separation:
        separations["artist"] = request.artist_separation, by_people(catalog)
    if request.album_separation:
        albums = catalog.albums
        separations["album"] = request.album_separation, by_labels(albums.of_track, albums.tracks)
    return separations


def _pins(data: Dataset, pins: Sequence[Pin], filters: Filters) -> tuple[dict[int, int], list[str]]:
    tracks, notes = {}, []
    for pin in pins:
        if (track := data.catalog.ids.find(pin.track)) is None:
            meaning, note = interpret(data, pin.track)
            if meaning.kind != "track":
                raise InputError(
                    f"A pin is one track, and {pin.track!r} is the {meaning.kind} {meaning.name}. "
                    "Give the track's id."
                )
            track = int(meaning.tracks[0])
            notes += [note] if note else []
        if bar := filters.barring(track):
            raise InputError(
                f"Cannot pin {data.catalog.called(track)!r} at position {pin.position}: it fails "
                f"the filter [{bar}]. Pin another track."
            )
        tracks[pin.position] = track
    return tracks, notes


def _spared(data: Dataset, request: MixRequest, quota: Quota, stock: Ints) -> Bools | None:
    """Scarce tracks wait until they are due, and so do the other tracks of scarce artists."""
    catalog, hours = data.catalog, request.about_tracks / TRACKS_AN_HOUR
    hourly = quota.at_least if quota.per == "hour" else quota.at_least / hours
    rest = request.track_separation / 60 + 1 if request.track_separation else max(hours, 1)
    spared = np.zeros(len(catalog), bool)
    if len(distinct(catalog.songs[stock])) < AMPLE * hourly * rest:
        spared[np.isin(catalog.songs, catalog.songs[stock])] = True
    if request.artist_separation:
        leads = distinct(catalog.artists.first[stock])
        if len(leads) < AMPLE * hourly * (request.artist_separation / 60 + 1):
            for alike in map(by_people(catalog), stock):
                spared[alike] = True
    return spared if spared.any() else None
