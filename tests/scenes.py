"""A simulated library of three scenes, whose playlists and sound keep to one scene each."""

import numpy as np
from toys import DAY, NOW, dataset, track

from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS

SCENES = "dub", "folk", "noise"
TRACKS_PER_SCENE = 200


def scene_of(track_id):
    return track_id.rstrip("0123456789")


def scene_tracks(seed=0):
    """Popularity, year and duration are spread evenly, and apart from all else."""
    rng = np.random.default_rng(seed)
    tracks = []
    for scene in SCENES:
        centre = rng.normal(size=8)
        for number in range(TRACKS_PER_SCENE):
            sound = dict(zip(ACOUSTIC_COLUMNS, centre + rng.normal(size=8), strict=True))
            tracks.append(
                track(
                    f"{scene}{number}",
                    f"{scene} artist {number // 5}",
                    genres=[scene],
                    label=f"{scene} label {number // 50}",
                    popularity=float(rng.integers(101)),
                    year=float(rng.integers(1960, 2021)),
                    duration_ms=float(rng.integers(120, 480) * 1000),
                    **sound,
                )
            )
    return tracks


def scene_library(seed=0):
    """Tracks from number 180 up are in no playlist. Ann plays only the hits of dub."""
    rng, tracks = np.random.default_rng(seed + 1), scene_tracks(seed)
    playlists = [
        [f"{scene}{number}" for number in rng.choice(180, 20, replace=False)]
        for scene in SCENES * 60
    ]
    hits = [t.id for t in tracks if scene_of(t.id) == "dub" and t.columns["popularity"] > 70]
    sessions = [("ann", NOW - day * DAY, list(rng.choice(hits, 10))) for day in range(1, 21)]
    return dataset(tracks, playlists, sessions=sessions)
