"""Which header plays which role."""

from collections.abc import Iterable, Mapping, Sequence

from tunehelm.catalog.names import fold
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS, OWN_COLUMN
from tunehelm.errors import InputError

# Best first. Case, spaces and punctuation are ignored, so "trackName" is "track_name".
_SYNONYMS = {
    "track_id": "song_id item_id tid track_uri spotify_track_uri recording_id",
    "title": "track_name track_title song_name song_title",
    "artist": "artists artist_name artist_names track_artist track_artists performer",
    "album": "album_name album_title track_album_name track_album",
    "label": "record_label",
    "genres": "genre track_genre track_genres tags artist_genres",
    "year": "release_year release_date released album_release_date track_album_release_date",
    "duration_ms": "track_duration_ms length_ms milliseconds duration_s duration_sec duration_secs"
    " duration_seconds length_s length_seconds seconds duration_min duration_minutes duration"
    " track_duration length track_length",
    "popularity": "track_popularity",
    "path": "file_path filename file",
    "start_ms": "",
    "end_ms": "",
    "heard_only": "",
    "isrc": "track_isrc",
    "mbid": "recording_mbid track_mbid mb_trackid musicbrainz_trackid musicbrainz_recording_id"
    " musicbrainz_id",
    "spotify_id": "spotify_uri spotify_track_id spotify_url spotify_link",
    "available": "is_available",
    "playlist_id": "pid list_id playlist_uri playlist",
    "playlist_name": "playlist_title",
    "position": "pos playlist_position track_position order sequence seq",
    "in_order": "",
    "listener": "listener_id user_id user username uid customer_id",
    "time": "played_at listened_at timestamp ts uts date_time start_time started_at end_time"
    " event_time unix_time play_time",
    "ms_played": "played_ms seconds_played played_seconds",
    "skipped": "skip is_skipped was_skipped",
    "shuffled": "shuffle",
    "plays": "play_count listen_count scrobbles",
    "skips": "skip_count",
    "rating": "stars liking",
    **dict.fromkeys(ACOUSTIC_COLUMNS, ""),
    "tempo": "bpm",
}
# Words whose meaning depends on what else the table holds. See `layout`.
_VAGUE = ("id", "uri", "name", "track", "song", "item", "count", "date")


def header_key(header: str) -> str:
    return fold(header).replace(" ", "")


def column_name(header: str) -> str:
    """What `--where` calls a column."""
    return fold(header.removeprefix(OWN_COLUMN)).replace(" ", "_")


_KEYS = {role: [*map(header_key, (role, *more.split()))] for role, more in _SYNONYMS.items()}


class Roles:
    """The usual headers, and the user's own, for all the tables of one import."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        self.chosen = {_role_named(role): header for role, header in chosen.items()}
        self._unseen = {role for role, header in self.chosen.items() if header}
        self._known = {*_VAGUE, *map(header_key, chosen.values())}.union(*_KEYS.values())

    def count_known(self, headers: Iterable[str]) -> int:
        return len(self._known.intersection(map(header_key, headers)))

    def assign(self, headers: Sequence[str]) -> dict[str, int]:
        """Each role's column. A role that the user gave no header is given no column."""
        free = {header_key(header): at for at, header in reversed(list(enumerate(headers)))}
        columns = {}
        for role, header in self.chosen.items():
            if header and header_key(header) in free:
                columns[role] = free[header_key(header)]
                self._unseen.discard(role)
        free = {key: at for key, at in free.items() if at not in columns.values()}
        for role, keys in _KEYS.items():
            found = [free[key] for key in keys if key in free]
            if found and role not in columns and self.chosen.get(role) != "":
                columns[role] = found[0]
        return columns

    def check_all_seen(self) -> None:
        if self._unseen:
            role = min(self._unseen)
            raise InputError(
                f"No table has a column called {self.chosen[role]!r}. "
                f"Check its spelling in --column {role}=HEADER."
            )


def _role_named(name: str) -> str:
    for role, keys in _KEYS.items():
        if header_key(name) in keys:
            return role
    raise InputError(f"{name!r} is not a role. --column takes one of: {', '.join(_SYNONYMS)}.")
