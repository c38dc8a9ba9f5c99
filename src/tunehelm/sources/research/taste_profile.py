"""The Taste Profile of the Million Song Dataset (Bertin-Mahieux and others 2011): play counts."""

import re
from pathlib import Path

from tunehelm.catalog.batch import Batch, Report
from tunehelm.catalog.mentions import Mention
from tunehelm.catalog.names import split_credits
from tunehelm.catalog.records import Standing
from tunehelm.sources.names import plain_name
from tunehelm.sources.research.headerless import read_headerless
from tunehelm.sources.text import read_lines

TRIPLETS_START = re.compile(rb"\w+\tSO[0-9A-Z]{16}\t\d+\s")
NAMES_START = re.compile(rb"TR[0-9A-Z]{16}<SEP>SO[0-9A-Z]{16}<SEP>")

SOURCE = "taste-profile"


def read_triplets(path: Path) -> Batch:
    batch = read_headerless(path, ("listener", "track_id", "plays"), "Taste Profile", SOURCE)
    batch.report.notes.append("The names of its songs come from unique_tracks.txt.")
    return batch


def read_names(path: Path) -> Batch:
    report = Report()
    songs: dict[str, Mention] = {}
    for line in filter(str.strip, read_lines(path)):
        # The file spells a comma as "_".
        cells = [plain_name(cell) for cell in line.replace("_ ", ", ").split("<SEP>")]
        if len(cells) != 4 or not all(cells):
            report.leave_out("not a track id, song id, artist and title")
        elif cells[1] in songs:
            report.leave_out("another track of the same song")
        else:
            _, song, artist, title = cells
            songs[song] = Mention(song, Standing.HEARD, title, split_credits(artist))
    return Batch(path, "Taste Profile names", SOURCE, list(songs.values()), report=report)
