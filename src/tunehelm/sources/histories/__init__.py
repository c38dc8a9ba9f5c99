"""Readers of what streaming services, scrobblers and library managers export."""

from tunehelm.sources.histories.apple import AppleMusic
from tunehelm.sources.histories.beets import Beets
from tunehelm.sources.histories.exportify import Exportify
from tunehelm.sources.histories.itunes import ITunes
from tunehelm.sources.histories.lastfm import LastFm
from tunehelm.sources.histories.listenbrainz import ListenBrainz
from tunehelm.sources.histories.reader import Reader
from tunehelm.sources.histories.rockbox import Rockbox
from tunehelm.sources.histories.rows import ascii_of
from tunehelm.sources.histories.spotify import AccountHistory, ExtendedHistory
from tunehelm.sources.histories.spotify_saved import SavedMusic
from tunehelm.sources.histories.youtube import YouTubeMusic

_READERS: tuple[type[Reader], ...] = (
    Beets,
    ITunes,
    Rockbox,
    ExtendedHistory,
    AccountHistory,
    SavedMusic,
    ListenBrainz,
    LastFm,
    YouTubeMusic,
    AppleMusic,
    Exportify,
)


def reader_for(head: bytes) -> type[Reader] | None:
    """The reader of a file that begins with these bytes."""
    plain = ascii_of(head)
    return next((reader for reader in _READERS if reader.recognises(plain)), None)
