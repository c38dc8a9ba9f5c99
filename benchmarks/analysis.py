"""Analysis beside bliss: CPU time and memory on whole tracks, and neighbours among clips.

    python -m venv /tmp/bliss && /tmp/bliss/bin/pip install bliss-audio
    python benchmarks/analysis.py /tmp/bliss/bin/python --music FOLDER --clips FOLDER

bliss is GPL, so it runs in an environment of its own. `--music` is a folder of Ogg files, such as
Debian's wesnoth-1.16-music; ffmpeg makes the MP3 and FLAC copies. `--clips` has a tracks.csv with
`file` and `package` columns.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from tables import table

from tunehelm import Library
from tunehelm.audio.hearing import hear
from tunehelm.catalog.sounds import RECORD, Sounds
from tunehelm.model.sound_vectors import sound_vectors

SHORTEST_SECONDS = 60  # shorter files are jingles
# The command runs on the files, and then on each under this many names, between which nothing is
# shared. The difference parts the cost of a track from that of starting.
NAMES = 12
ENCODINGS = {"mp3": ["-q:a", "2"], "flac": ["-sample_fmt", "s16"], "ogg": ["-c:a", "copy"]}
# Every other package by size. Descriptors and their scales were chosen on these alone.
CHOSEN_ON = (
    "supertux-data",
    "warzone2100-music",
    "hedgewars-data",
    "hyperrogue-music",
    "xmoto-data",
)
NEIGHBOURS = 5

BLISS = """
import importlib.metadata, json, sys, time, bliss_audio
started = time.process_time()
rows = [bliss_audio.Song(path).analysis for path in sys.argv[1:]]
seconds, version = time.process_time() - started, importlib.metadata.version("bliss-audio")
print(json.dumps({"rows": rows, "seconds": seconds, "version": version}))
"""
# Its workers are the command's only children.
COMMAND = """
import atexit, resource, sys
from tunehelm.cli import main
peak = lambda: print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
atexit.register(peak)
main()
"""


def bliss(python, paths):
    return json.loads(subprocess.check_output([python, "-c", BLISS, *paths]))


def seconds_of(path):
    with av.open(path) as file:
        return file.duration / av.time_base


def analysed(paths, folder):
    """The CPU seconds of the whole command, and the largest worker's peak in MB."""
    folder.mkdir()
    with (folder / "tracks.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["track_id", "title", "artist", "path"])
        for number, path in enumerate(paths):
            (link := folder / f"{number}{path.suffix}").hardlink_to(path)
            writer.writerow([number, f"Title {number}", f"Artist {number}", link])
    with Library.open(folder / "home") as library:
        library.import_path(folder / "tracks.csv")
    command = [sys.executable, "-c", COMMAND, "analyze", "--json", "--home", folder / "home"]
    before = os.times()
    done = subprocess.run(command, capture_output=True, check=True)
    after, summary = os.times(), json.loads(done.stdout)
    assert summary["analyzed"] == len(paths) and not summary["faults"], summary
    return sum(after[2:4]) - sum(before[2:4]), int(done.stderr.split()[-1]) / 1024


def speed(python, music, count):
    whole = [path for path in sorted(music.glob("*.ogg")) if seconds_of(path) >= SHORTEST_SECONDS]
    whole = [whole[at] for at in np.linspace(0, len(whole) - 1, min(count, len(whole))).astype(int)]
    rows = []
    for suffix, encoding in ENCODINGS.items():
        with TemporaryDirectory() as name:
            paths = [Path(name) / f"{path.stem}.{suffix}" for path in whole]
            for source, path in zip(whole, paths, strict=True):
                subprocess.run(["ffmpeg", "-v", "error", "-i", source, *encoding, path], check=True)
            peer = bliss(python, paths)
            once, _ = analysed(paths, Path(name) / "once")
            many, megabytes = analysed(paths * NAMES, Path(name) / "many")
        theirs, ours = peer["seconds"] / len(paths), (many - once) / (len(paths) * (NAMES - 1))
        figures = f"{theirs * 1000:.0f}", f"{ours * 1000:.1f}", f"{theirs / ours:.1f}"
        rows.append([suffix, *figures, f"{once - ours * len(paths):.1f}", f"{megabytes:.0f}"])
    mean = np.mean([seconds_of(path) for path in whole])
    print(f"{len(whole)} tracks of {mean:.0f} s on average; bliss-audio {peer['version']}\n")
    print(
        table(
            ["Format", "bliss, ms", "tunehelm, ms", "Times faster", "Start, s", "MB a worker"], rows
        ),
        end="\n\n",
    )


def own_shares(points, packages, metric):
    """For each clip, the share of its nearest neighbours that are from its package."""
    if metric == "cosine":
        points = points / np.linalg.norm(points, axis=1, keepdims=True)
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(apart, np.inf)
    return (packages[apart.argsort(1)[:, :NEIGHBOURS]] == packages[:, None]).mean(1)


def compared(records, theirs, packages):
    """Our shares by cosine, as `similar` ranks; and bliss's at whichever setting does best."""
    sounds = Sounds.of(records, np.arange(len(records)), np.zeros(len(records), bool))
    ours = own_shares(sound_vectors(sounds), packages, "cosine")
    centred = theirs - theirs.mean(0)
    scalings = {
        "as it is": theirs,
        "centred": centred,
        "standardised": centred / centred.std(0),
        "whitened": np.linalg.svd(centred, full_matrices=False)[0],
    }
    settings = {
        f"{scaling}, {metric}": own_shares(points, packages, metric)
        for scaling, points in scalings.items()
        for metric in ("distance", "cosine")
    }
    best = max(settings, key=lambda name: settings[name].mean())
    gain = ours - settings[best]
    chance = ((packages == packages[:, None]).sum(1) - 1).mean() / (len(packages) - 1)
    return [
        str(len(packages)),
        f"{chance:.3f}",
        f"{settings['as it is, distance'].mean():.3f}",
        f"{settings[best].mean():.3f} ({best})",
        f"{ours.mean():.3f}",
        f"{gain.mean():+.3f} ± {gain.std() / np.sqrt(len(gain)):.3f}",
    ]


def neighbours(python, folder):
    with (folder / "tracks.csv").open(encoding="utf-8") as file:
        clips = list(csv.DictReader(file))
    paths, packages = (
        [folder / it["file"] for it in clips],
        np.array([it["package"] for it in clips]),
    )
    records = np.frombuffer(b"".join(hear(path).record for path in paths), RECORD)
    theirs, chosen = np.array(bliss(python, paths)["rows"]), np.isin(packages, CHOSEN_ON)
    parts = {"Held out": ~chosen, "Chosen on": chosen, "All": np.ones(len(clips), bool)}
    rows = [[name, *compared(records[at], theirs[at], packages[at])] for name, at in parts.items()]
    headers = ["Packages", "Clips", "Chance", "bliss", "bliss at its best", "tunehelm", "Gain"]
    print(table(headers, rows), end="\n\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("python", help="of an environment that has bliss-audio")
    parser.add_argument("--music", type=Path)
    parser.add_argument("--tracks", type=int, default=8, help="how many of the music's to use")
    parser.add_argument("--clips", type=Path)
    arguments = parser.parse_args()
    if arguments.music:
        speed(arguments.python, arguments.music, arguments.tracks)
    if arguments.clips:
        neighbours(arguments.python, arguments.clips)
