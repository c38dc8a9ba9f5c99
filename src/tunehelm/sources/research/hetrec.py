"""HetRec 2011 Last.fm (Cantador, Brusilovsky and Kuflik 2011): play counts by artist."""

import re
from pathlib import Path

import numpy as np

from tunehelm.catalog.batch import Batch, Report, Tallies
from tunehelm.catalog.mentions import Mention
from tunehelm.catalog.records import Standing
from tunehelm.errors import InputError
from tunehelm.sources.names import plain_name
from tunehelm.sources.text import read_lines

PLAYS = "user_artists.dat"
ARTISTS = "artists.dat"
START = re.compile(rb"userID\tartistID\tweight\s")

_ROW = re.compile(r"(\d+)\t(\d+)\t(\d{1,15})")


def read(path: Path) -> Batch:
    """Each artist becomes a row of the catalogue that has an artist but is no song."""
    report = Report(notes=["It counts plays of artists, not songs, so it adds nothing to play."])
    names = _names(path.with_name(ARTISTS))
    users: dict[str, int] = {}
    artists: dict[str, int] = {}
    counts = []
    for line in filter(None, map(str.strip, read_lines(path)[1:])):
        row = _ROW.fullmatch(line)
        if not row:
            report.leave_out("not a user, an artist and a count")
        elif not names.get(row[2]):
            report.leave_out(f"its artist is not in {ARTISTS}")
        else:
            user = users.setdefault(row[1], len(users))
            counts.append((user, artists.setdefault(row[2], len(artists)), int(row[3])))
    whose, which, plays = np.array(counts, np.int64).reshape(-1, 3).T
    mentions = [Mention(f"artist-{id_}", Standing.ARTIST, artists=(names[id_],)) for id_ in artists]
    # Its users are bare numbers, which a user's own tables may use for other people.
    listeners = [f"hetrec-{user}" for user in users]
    play_counts = Tallies(whose, which, plays.astype(np.float64)).summed()
    return Batch(
        path, "HetRec", "hetrec", mentions, listeners, play_counts=play_counts, report=report
    )


def _names(path: Path) -> dict[str, str]:
    if not path.exists():
        raise InputError(f"{ARTISTS}, which names its artists, is not beside it. Copy it there.")
    rows = (line.split("\t") for line in read_lines(path)[1:])
    return {cells[0]: plain_name(cells[1]) for cells in rows if len(cells) > 1}
