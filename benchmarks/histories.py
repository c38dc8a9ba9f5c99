"""CPU time to read simulated exports of 500,000 listens, without writing them to a store.

python benchmarks/histories.py [LISTENS]
"""

import json
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from tunehelm.progress import silent
from tunehelm.sources.finding import Given, Reading
from tunehelm.sources.histories.reader import Context

TRACKS = 50_000
ROWS_A_FILE = 16_000  # about 12 MB, as Spotify cuts them

Listen = tuple[int, int]  # a track's number, and Unix seconds


def simulated(count: int) -> list[Listen]:
    tracks = (np.random.default_rng(0).random(count) ** 2 * TRACKS).astype(int).tolist()
    return [(track, 1_400_000_000 + 600 * turn) for turn, track in enumerate(tracks)]


def written(seconds: int, form: str = "%Y-%m-%dT%H:%M:%SZ") -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime(form)


def spotify(listens: list[Listen]) -> str:
    unset = "episode_name episode_show_name spotify_episode_uri audiobook_title audiobook_uri"
    unset += " audiobook_chapter_uri audiobook_chapter_title offline_timestamp"
    rows = [
        {
            "ts": written(seconds),
            "platform": "android",
            "ms_played": 200_000,
            "conn_country": "SE",
            "ip_addr": "192.0.2.7",
            "master_metadata_track_name": f"Sång {track}",
            "master_metadata_album_artist_name": f"Artist {track // 30}",
            "master_metadata_album_album_name": f"Album {track // 10}",
            "spotify_track_uri": f"spotify:track:{track:022}",
            "reason_start": "trackdone",
            "reason_end": "trackdone",
            **dict.fromkeys(unset.split()),
            **dict.fromkeys(("shuffle", "skipped", "offline", "incognito_mode"), False),
        }
        for track, seconds in listens
    ]
    return json.dumps(rows, ensure_ascii=False, separators=(",\n    ", ": "))


def listenbrainz(listens: list[Listen]) -> str:
    def row(track: int, seconds: int) -> dict[str, object]:
        id_ = f"{track:08}-0000-4000-8000-000000000000"
        metadata = {
            "track_name": f"Sång {track}",
            "artist_name": f"Artist {track // 30}",
            "release_name": f"Album {track // 10}",
            "recording_msid": id_,
            "mbid_mapping": {"recording_mbid": id_, "release_mbid": id_, "artist_mbids": [id_]},
            "additional_info": {"duration_ms": 200_000},
        }
        return {"listened_at": seconds, "track_metadata": metadata}

    return "\n".join(json.dumps(row(*listen), ensure_ascii=False) for listen in listens)


def lastfm(listens: list[Listen]) -> str:
    return "\n".join(
        f"Artist {track // 30},Album {track // 10},Sång {track},{written(at, '%d %b %Y %H:%M')}"
        for track, at in listens
    )


def parts(listens: list[Listen], rows: int) -> Iterator[list[Listen]]:
    rest = iter(listens)
    return iter(lambda: list(islice(rest, rows)), [])


def main(count: int) -> None:
    listens = simulated(count)
    print("| Export, zipped | Unpacked size | CPU time to read |\n|---|---|---|")
    for name, write, suffix, rows in (
        ("Spotify extended history", spotify, "json", ROWS_A_FILE),
        ("ListenBrainz", listenbrainz, "jsonl", ROWS_A_FILE),
        ("Last.fm CSV", lastfm, "csv", count),
    ):
        with TemporaryDirectory() as folder:
            path = Path(folder, "export.zip")
            with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                for number, part in enumerate(parts(listens, rows)):
                    archive.writestr(f"{number}.{suffix}", write(part))
                size = sum(info.file_size for info in archive.infolist())
            began = time.process_time()
            given = Given(path, [path], was_scanned=False, has_music=False)
            [batch] = Reading(Context("me"), {}, silent).batches([given])
            seconds = time.process_time() - began
        assert batch.listens and len(batch.listens.times) == count
        print(f"| {name} | {size / 1e6:.0f} MB | {seconds:.1f} s |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500_000)
