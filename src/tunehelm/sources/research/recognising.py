"""Which data set a file belongs to."""

from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path

from tunehelm.catalog.batch import Batch
from tunehelm.sources.research import hetrec, lastfm_1k, million_playlist, taste_profile, yes

# How a file of each data set begins, and its reader.
_READERS = [
    (million_playlist.START, million_playlist.read),
    (taste_profile.TRIPLETS_START, taste_profile.read_triplets),
    (taste_profile.NAMES_START, taste_profile.read_names),
    (lastfm_1k.START, lastfm_1k.read),
    (hetrec.START, hetrec.read),
]


def data_set_reader(path: Path, head: bytes) -> Callable[[Path], Batch] | None:
    if path.name in (yes.SONGS, *yes.COMPANIONS) and path.with_name(yes.SONGS).exists():
        return yes.read
    head = head.removeprefix(BOM_UTF8)
    return next((read for start, read in _READERS if start.match(head)), None)


def is_companion(path: Path) -> bool:
    """Whether it is read along with another file in its folder."""
    if path.name in yes.COMPANIONS:
        return path.with_name(yes.SONGS).exists()
    return path.name == hetrec.ARTISTS and path.with_name(hetrec.PLAYS).exists()
