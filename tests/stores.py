"""A store to import text into, and plain views of a Dataset."""

import math
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np

from tunehelm.catalog.batch import FILES, TABLES, Batch, Listens, Tallies
from tunehelm.catalog.mentions import Location, Mention
from tunehelm.catalog.names import split_credits
from tunehelm.catalog.records import Standing
from tunehelm.services.importing import import_paths
from tunehelm.services.status import library_status
from tunehelm.store import Store
from tunehelm.store.place import open_store
from tunehelm.store.store import FILE_NAME

SAMPLES = Path(__file__).parent / "samples"
START = 1_700_000_040  # on a whole minute
TRACKS = "track_id,title,artist\nt1,Salt Road,Marrow Lanterns\nt2,Café Noir,Zoë\nt3,Gravel,Pike\n"


class Home:
    def __init__(self, folder, url=None):
        self.folder = folder
        self.store = open_store(folder / "home", url)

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

    def tell(
        self, what, *times, listener="me", skipped=False, played=None, shuffled=None, **totals
    ):
        """Write a (source, mention), a listen at each time, and totals such as `ratings=1`."""
        source, mention = what
        batch = Batch(Path(), "", source, [mention], [listener] if times or totals else [])
        if times:
            zeros = np.zeros(len(times), np.int32)
            ms_played = None if played is None else 1000 * played
            facts = [
                np.full(len(times), it, float) for it in (skipped or None, ms_played, shuffled)
            ]
            batch.listens = Listens(zeros, zeros, START + np.array(times, float), *facts)
        for kind, value in totals.items():
            setattr(batch, kind, Tallies(np.array([0]), np.array([0]), np.array([value], float)))
        with self.store.writing() as writer:
            return int(writer.write(batch).mention_ids[0])

    @property
    def data(self):
        return self.store.dataset()[0]

    @property
    def played(self):
        """The id of each play's track."""
        return [id_ for _, ids, _ in self.view["sessions"] for id_ in ids]

    @property
    def status(self):
        return library_status(self.store)

    @property
    def view(self):
        return view(self.data)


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


def said(names, *, seconds=0, number=0, **fields):
    """A mention of "Artist; Guest | Title"."""
    artists, title = map(str.strip, names.split("|"))
    columns = {"duration_ms": 1000 * seconds, "track_number": number}
    fields = {"id": "", "standing": Standing.HEARD, **fields}
    known = {name: value for name, value in columns.items() if value}
    return Mention(title=title, artists=split_credits(artists), columns=known, **fields)


def row(id_, names, **fields):
    return TABLES, said(names, id=id_, standing=Standing.LISTED, **fields)


def file(names, path="/a.mp3", **fields):
    fields = {"id": f"f{path}", "locations": (Location(path),), "available": True, **fields}
    return FILES, said(names, standing=Standing.LISTED, **fields)


def heard(names, source="lastfm", **fields):
    return source, said(names, **fields).known_by_names()


def rows_of(home):
    """Every row of a home's store, by table."""
    with closing(Store(home / FILE_NAME)) as store:
        names = store.fetch("SELECT name FROM sqlite_schema WHERE type = 'table'")
        return {name: Counter(store.fetch(f"SELECT * FROM {name}")) for (name,) in names}
