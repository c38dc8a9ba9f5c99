"""Importing a long Spotify history against a library, through the command line. All simulated.

python benchmarks/history_import.py [--tracks 50000] [--listens 500000]
"""

import argparse
import csv
import json
import os
import random
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from costs import run, warm

from tunehelm.catalog.batch import Batch, Listens
from tunehelm.catalog.mentions import Mention
from tunehelm.catalog.records import Standing
from tunehelm.services.status import library_status
from tunehelm.store import Store

ROWS_PER_FILE = 16_000  # as in a real export
SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in ("a", "e", "i", "o", "u", "é", "an", "or")]
SUFFIXES = [""] * 7 + [" - 2011 Remaster", " (feat. Garage Moth)", " - Remastered"]


def simulate_songs(count: int, rng: random.Random) -> list[dict]:
    def name(words: int) -> str:
        return " ".join("".join(rng.choices(SYLLABLES, k=2)).title() for _ in range(words))

    songs, artist, album = [], "", ""
    for at in range(count):
        artist, album = artist if at % 30 else name(2), album if at % 10 else name(2)
        title, number = name(rng.randint(1, 4)), at % 10 + 1
        path = f"/music/{artist}/{album}/{number:02} {title}.flac"
        songs.append(
            {"track_id": f"t{at}", "title": title, "artist": artist, "album": album}
            | {"track_number": number, "duration_ms": rng.randint(120_000, 360_000), "path": path}
        )
    return songs


def spotify_row(song: dict, end: int, played: int) -> dict:
    number, finished = int(song["track_id"][1:]), played == song["duration_ms"]
    return {
        "ts": f"{datetime.fromtimestamp(end, UTC):%Y-%m-%dT%H:%M:%SZ}",
        "platform": "android",
        "ms_played": played,
        "conn_country": "GB",
        "ip_addr": "192.0.2.1",
        "master_metadata_track_name": song["title"] + SUFFIXES[number % len(SUFFIXES)],
        "master_metadata_album_artist_name": song["artist"],
        "master_metadata_album_album_name": song["album"],
        "spotify_track_uri": f"spotify:track:{number:022}",
        **dict.fromkeys(["episode_name", "episode_show_name", "spotify_episode_uri"]),
        "reason_start": "trackdone",
        "reason_end": "trackdone" if finished else "fwdbtn",
        "shuffle": end // 86_400 % 3 == 0,
        "skipped": not finished,
        "offline": False,
        "offline_timestamp": None,
        "incognito_mode": False,
    }


def simulate(folder: Path, tracks: int, listens: int) -> None:
    """The listener owns four in five of the songs that they might play."""
    rng = random.Random(0)
    songs = simulate_songs(tracks * 5 // 4, rng)
    with (folder / "tracks.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(songs[0]))
        table.writeheader()
        table.writerows(songs[:tracks])
    rng.shuffle(songs)
    odds, now = list(accumulate((rank + 50) ** -0.7 for rank in range(len(songs)))), 1_400_000_000
    with zipfile.ZipFile(
        folder / "spotify.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as export:
        for start in range(0, listens, ROWS_PER_FILE):
            rows = []
            for song in rng.choices(songs, cum_weights=odds, k=min(ROWS_PER_FILE, listens - start)):
                played = song["duration_ms"] if rng.random() < 0.8 else rng.randint(1000, 20_000)
                now += played // 1000 + (9000 if rng.random() < 0.05 else 1)
                rows.append(spotify_row(song, now, played))
            name = f"Spotify Extended Streaming History/Streaming_History_Audio_{start}.json"
            export.writestr(name, json.dumps(rows, indent=2))


def command(step: str, home: Path, *arguments: object) -> None:
    print(f"{step:<22}{run(home, *arguments)[0]}", flush=True)


def write_one_listen(store: Store, title: str, artist: str) -> None:
    mention = Mention("", Standing.HEARD, title, (artist,)).known_by_names()
    listen = Listens(*map(np.array, ([0], [0], [time.time()], [np.nan], [np.nan])))
    with store.writing() as writer:
        writer.write(Batch(Path(), "", "scrobbles", [mention], ["me"], listens=listen))


def in_process(home: Path) -> None:
    store = Store.open(home)
    catalog = store.dataset()[0].catalog
    steps = {
        "read back": store.dataset,
        "write one listen": lambda: write_one_listen(
            store, catalog.titles[0], catalog.artists.names_of(0)[0]
        ),
    }
    for step, call in steps.items():
        print(f"{step:<22}{warm(call, os.getpid())}", flush=True)
    counts = library_status(store)
    print(f"{counts.tracks:,} tracks; {counts.playable_plays:,} of {counts.plays:,} plays matched")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, default=50_000)
    parser.add_argument("--listens", type=int, default=500_000)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder, home = Path(scratch), Path(scratch, "home")
        # Apart, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(simulate, folder, options.tracks, options.listens).result()
        command("import the tracks", home, "import", folder / "tracks.csv")
        command("import the history", home, "import", folder / "spotify.zip")
        command("status", home, "status")
        command("matches", home, "matches")
        in_process(home)
        command("forget the history", home, "forget", "spotify", "--yes")


if __name__ == "__main__":
    main()
