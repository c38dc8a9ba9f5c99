"""Time of a first scan, of an unchanged rescan and of one after a move, through the CLI.

python benchmarks/scanning.py --simulated 50000
python benchmarks/scanning.py FOLDER
"""

import argparse
import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from costs import run

CODECS = {"mp3": "libmp3lame", "flac": "flac", "opus": "libopus", "ipod": "aac"}
SUFFIXES = {"ipod": "m4a"}
RATE = 16_000
TRACKS_AN_ALBUM, ALBUMS_AN_ARTIST = 10, 4


def template(container_format: str) -> bytes:
    """Half a second of noise, whose tags hold blanks to fill in."""
    noise = np.random.default_rng(0).integers(-50, 50, (1, RATE // 2), "i2")
    frame = av.AudioFrame.from_ndarray(noise, format="s16", layout="mono")
    frame.rate, frame.pts = RATE, 0
    file = io.BytesIO()
    with av.open(file, "w", container_format) as container:
        stream = container.add_stream(CODECS[container_format], rate=RATE, layout="mono")
        tags = {"title": "Song TTTTTTT", "album": "Album LLLLLLL", "artist": "Artist AAAAAAA"}
        container.metadata.update(tags, genre="Folk", date="1999", track="1")
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def simulate(folder: Path, files: int) -> None:
    """Albums in four formats. Each file has its own tags and some audio bytes of its own."""
    templates = [(SUFFIXES.get(name, name), template(name)) for name in CODECS]
    for track in range(files):
        album = track // TRACKS_AN_ALBUM
        artist = album // ALBUMS_AN_ARTIST
        suffix, content = templates[album % len(templates)]
        for blank, number in ((b"T", track), (b"L", album), (b"A", artist)):
            content = content.replace(blank * 7, b"%07d" % number)
        at = len(content) // 2 if suffix == "m4a" else len(content) - 20
        path = folder / f"Artist {artist}" / f"Album {album}" / f"Song {track}.{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content[:at] + track.to_bytes(4) + content[at + 4 :])


def measure(step: str, home: Path, folder: Path) -> None:
    cost, summary = run(home, "import", folder, "--json")
    counts = json.loads(summary)["files"][0]["counts"]["tracks"]
    rate = sum(counts.values()) / cost.wall
    print(f"{step:<18}{cost}, {rate:,.0f} files/s  {counts}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("folder", nargs="?", type=Path)
    source.add_argument("--simulated", type=int, metavar="FILES")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        home, folder = Path(scratch, "home"), options.folder or Path(scratch, "music")
        if options.simulated:
            simulate(folder, options.simulated)
        measure("first scan", home, folder)
        measure("unchanged rescan", home, folder)
        if options.simulated:
            measure("all files moved", home, folder.rename(Path(scratch, "mount")))


if __name__ == "__main__":
    main()
