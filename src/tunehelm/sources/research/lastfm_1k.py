"""Last.fm-1K (Celma 2010): timed listens."""

import re
from pathlib import Path

from tunehelm.catalog.batch import Batch
from tunehelm.sources.research.headerless import read_headerless

START = re.compile(rb"user_\d+\t\d{4}-\d\d-\d\dT[\d:]+Z\t[0-9a-f-]*\t")


def read(path: Path) -> Batch:
    # The two MusicBrainz ids are often empty, so tracks are known by their names.
    roles = ("listener", "time", "", "artist", "", "title")
    return read_headerless(path, roles, "Last.fm-1K", "lastfm-1k")
