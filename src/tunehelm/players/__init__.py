"""Music servers and accounts, behind one small protocol. Each client is imported on first use."""

from pkgutil import resolve_name

from tunehelm.errors import InputError
from tunehelm.players.protocol import Service

STREAMERS = {"subsonic": "subsonic:Subsonic", "jellyfin": "jellyfin:Jellyfin", "plex": "plex:Plex"}
PLAYERS = STREAMERS | {"mpd": "mpd:Mpd"}
KINDS = PLAYERS | {"listenbrainz": "listenbrainz:ListenBrainz", "lastfm": "lastfm:LastFm"}


def service_class(kind: str) -> type[Service]:
    if kind not in KINDS:
        raise InputError(f"{kind!r} is no kind of connection. Use one of: {', '.join(KINDS)}.")
    return resolve_name(f"{__name__}.{KINDS[kind]}")
