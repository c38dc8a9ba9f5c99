"""A mix as data: CSV for a spreadsheet, JSON for a program."""

import csv
import io
import json

from tunehelm.catalog.formulas import guarded
from tunehelm.mixing.request import Mix

_DETAILS = ("album", "year", "duration_ms", "popularity", "path", "score", "reason")
# Columns that only some libraries fill.
_OCCASIONAL = ("start_ms", "end_ms", "spotify_uri", "starts_at")


def as_csv(mix: Mix, name: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    filled = (name for name in _OCCASIONAL if any(getattr(it, name) for it in mix.tracks))
    columns = [*_DETAILS, *filled]
    writer.writerow(["position", "track_id", "title", "artist", *columns])
    for position, track in enumerate(mix.tracks, 1):
        details = [getattr(track, column) for column in columns]
        row = [position, track.id, track.title, "; ".join(track.artists), *details]
        writer.writerow(map(guarded, row))
    # Without the byte order mark, Excel reads the file in the system's own code page.
    return text.getvalue().encode("utf-8-sig", errors="surrogateescape")


def as_json(mix: Mix, name: str) -> bytes:
    return f"{json.dumps(mix.model_dump(), indent=2)}\n".encode()
