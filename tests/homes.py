"""Small homes, built from files through the real import."""

import csv

from tunehelm import Library

RING = 30


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def ring_tracks():
    return [
        {
            "track_id": f"t{n}",
            "title": f"Song {n}",
            "artist": f"Artist {n}",
            "year": 1990 + n,
            "duration_ms": 185_000,
            "popularity": n,
        }
        for n in range(RING)
    ]


def ring_playlists():
    """In every playlist, t<n> is followed by t<n+1>, round a ring."""
    return [
        {"playlist_id": f"p{start}", "track_id": f"t{(start + step) % RING}"}
        for start in range(RING)
        for step in range(6)
    ]


def ring_home(folder):
    tracks = write_table(folder / "tracks.csv", ring_tracks())
    playlists = write_table(folder / "playlists.csv", ring_playlists())
    with Library.open(folder / "home") as library:
        library.import_path(tracks, playlists)
    return folder / "home"


def add_track(home, track_id, title="Newcomer", **columns):
    row = {"track_id": track_id, "title": title, "artist": "Newcomers", **columns}
    with Library.open(home) as library:
        library.import_path(write_table(home.parent / f"{track_id}.csv", [row]))
