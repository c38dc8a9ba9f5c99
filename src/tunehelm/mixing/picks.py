"""From track rows to the tracks of a result."""

import math

from tunehelm.catalog.tracks import Catalog
from tunehelm.mixing.method import Method
from tunehelm.mixing.request import Pick


def pick_of(method: Method, track: int, score: float, reason: str) -> Pick:
    energy = float(method.scales.energy[track])
    known = None if math.isnan(energy) else round(energy, 3)
    return describe(method.data.catalog, track, score, reason, energy=known)


def describe(
    catalog: Catalog, track: int, score: float, reason: str, *, energy: float | None = None
) -> Pick:
    def number(column: str) -> float | None:
        value = float(catalog.numbers[column][track]) if column in catalog.numbers else math.nan
        return None if math.isnan(value) else value

    year, duration_ms = number("year"), number("duration_ms")
    start_ms, end_ms = catalog.spans[track].tolist()
    spotify_id = catalog.spotify_ids[track]
    return Pick(
        id=catalog.ids[track],
        title=catalog.titles[track],
        artists=catalog.artists.names_of(track),
        score=round(float(score), 4),
        reason=reason,
        album=next(iter(catalog.albums.names_of(track)), None),
        year=None if year is None else int(year),
        duration_ms=None if duration_ms is None else round(duration_ms),
        popularity=number("popularity"),
        path=catalog.paths[track] or None,
        start_ms=start_ms or None,
        end_ms=end_ms or None,
        spotify_uri=f"spotify:track:{spotify_id}" if spotify_id else None,
        energy=energy,
    )
