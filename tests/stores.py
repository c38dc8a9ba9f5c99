"""A store to import text into, and plain views of a Dataset."""

import math
from pathlib import Path

from tunehelm.catalog.records import Standing
from tunehelm.services.importing import import_paths
from tunehelm.services.status import library_status
from tunehelm.store import Store

SAMPLES = Path(__file__).parent / "samples"
TRACKS = "track_id,title,artist\nt1,Salt Road,Marrow Lanterns\nt2,Café Noir,Zoë\nt3,Gravel,Pike\n"


class Home:
    def __init__(self, folder):
        self.folder = folder
        self.store = Store.open(folder / "home")

    def write(self, content, name="table.csv"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def add(self, *tables, **options):
        """Import texts or paths together, and return the first one's summary."""
        paths = [
            table if isinstance(table, Path) else self.write(table, f"table{number}.csv")
            for number, table in enumerate(tables)
        ]
        return import_paths(self.store, paths, **options).files[0]

    @property
    def status(self):
        return library_status(self.store)

    @property
    def view(self):
        return view(self.store.dataset()[0])


def view(data):
    catalog, sequences, counts = data.catalog, data.sequences, data.play_counts
    ids, listeners = list(catalog.ids), list(data.listeners)
    playlists, sessions = {}, []
    for row, tracks in enumerate(sequences.tracks):
        named = [ids[track] for track in tracks]
        if sequences.listeners[row] < 0:
            playlists[sequences.ids[row]] = named
        else:
            times = sequences.times[sequences.tracks.span(row)].tolist()
            sessions.append((listeners[sequences.listeners[row]], named, times))
    rows = zip(counts.listeners, counts.tracks, counts.plays, strict=True)
    return {
        "ids": ids,
        "tracks": {id_: _track(catalog, row) for row, id_ in enumerate(ids)},
        "playlists": playlists,
        "sessions": sessions,
        "plays": {(listeners[whose], ids[track]): plays for whose, track, plays in rows},
    }


def _track(catalog, row):
    """Only what is known about the track."""
    said = {
        "title": catalog.titles[row],
        "artists": catalog.artists.names_of(row),
        "album": "".join(catalog.albums.names_of(row)),
        "genres": catalog.genres.names_of(row),
        "path": catalog.paths[row],
        **{name: "".join(labels.names_of(row)) for name, labels in catalog.categories.items()},
    }
    numbers = {name: of[row] for name, of in catalog.numbers.items() if not math.isnan(of[row])}
    known = {name: value for name, value in said.items() if value}
    return {"standing": Standing(catalog.standing[row]).name, **known, **numbers}
