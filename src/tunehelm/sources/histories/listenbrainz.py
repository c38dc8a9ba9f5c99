"""ListenBrainz: its export, pages of its API, and the bodies that clients submit to it."""

import math
from typing import Any

from tunehelm.catalog.records import Standing
from tunehelm.sources.codes import as_mbid, as_spotify_id
from tunehelm.sources.histories.fields import (
    NOW_PLAYING,
    LeftOutError,
    epoch_seconds,
    known_numbers,
    number,
)
from tunehelm.sources.histories.history import History
from tunehelm.sources.histories.reader import Context, Reader
from tunehelm.sources.histories.rows import has_keys
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.members import Member

SOURCE = "listenbrainz"
# It copies the time at which Spotify says that playback stopped.
_ARCHIVE_IMPORTER = "ListenBrainz Archive Importer"


class ListenBrainz(Reader):
    source, format = SOURCE, "ListenBrainz"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._documents = Documents(self.history)

    @staticmethod
    def recognises(head: str) -> bool:
        marks = ("track_metadata",), ("payload", "listens"), ("pinned_until",)
        feedback = has_keys(head, "score", "created", "recording_msid")
        return feedback or any(has_keys(head, *keys) for keys in marks)

    def read(self, member: Member) -> None:
        self.history.each(self.json_rows(member), self._documents.add)

    def finish(self) -> None:
        self._documents.finish()


class Documents:
    """Takes parsed JSON: a listen, a love or a hate, or a reply or submission that holds them."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._heard: dict[str, int] = {}  # each track's place, by its MBIDs and its MessyBrainz ids
        self._feedback: list[dict[str, Any]] = []

    def add(self, document: dict[str, Any]) -> None:
        if "pinned_until" in document:
            raise LeftOutError("pinned track, which is not a rating")
        if "score" in document:
            self._feedback.append(document)
        elif "payload" in document or "feedback" in document:
            rows = document["payload" if "payload" in document else "feedback"]
            self._history.each(rows["listens"] if isinstance(rows, dict) else rows, self.add)
        else:
            self._add_listen(document)

    def finish(self) -> None:
        """An export's loves and hates have only ids, which its listens put names to."""
        self._history.each(self._feedback, self._add_feedback)

    def _add_listen(self, listen: dict[str, Any]) -> None:
        metadata = listen["track_metadata"]
        if "listened_at" not in listen:
            raise LeftOutError(NOW_PLAYING)
        info = metadata.get("additional_info") or {}
        start, ms_played = epoch_seconds(listen["listened_at"]), math.nan
        if info.get("submission_client") == _ARCHIVE_IMPORTER and info.get("ms_played"):
            ms_played = number(info["ms_played"])
            start -= ms_played / 1000
        song = song_of(metadata)
        place = self._history.listen(song, start, ms_played=ms_played)
        msid = "recording_msid"
        for id_ in (song.mbid, listen.get(msid), metadata.get(msid), info.get(msid)):
            if id_:
                self._heard[id_] = place

    def _add_feedback(self, row: dict[str, Any]) -> None:
        score, mbid = int(row["score"]), as_mbid(row.get("recording_mbid") or "")
        if score not in (-1, 1):
            raise LeftOutError("neither a love nor a hate")
        place = self._heard.get(mbid, self._heard.get(row.get("recording_msid", "")))
        if place is None and row.get("track_metadata"):
            place = self._history.track(song_of(row["track_metadata"]))
        elif place is None and mbid:  # a tagged file may put a name to it
            place = self._history.track(Song("", (), "", mbid, Standing.PLACEHOLDER, mbid=mbid))
        elif place is None:
            raise LeftOutError("love or hate of a track that no listen names")
        self._history.ratings[place] = score


def song_of(metadata: dict[str, Any]) -> Song:
    """From a listen's `track_metadata`. Clients may put anything in its `additional_info`."""
    info = metadata.get("additional_info") or {}
    mapping = metadata.get("mbid_mapping") or {}
    link = _text(info.get("spotify_id") or info.get("origin_url"))
    return Song(
        metadata["track_name"],
        _artists(metadata["artist_name"], info, mapping),
        metadata.get("release_name", ""),
        spotify=link and as_spotify_id(link),
        mbid=_text(info.get("recording_mbid") or mapping.get("recording_mbid")),
        isrc=_text(info.get("isrc")),
        columns=_length(info),
    )


def _length(info: dict[str, Any]) -> tuple[tuple[str, float], ...]:
    if "duration" not in info or info.get("duration_ms"):
        return known_numbers(duration_ms=info.get("duration_ms"))
    return tuple((name, 1000 * it) for name, it in known_numbers(duration_ms=info["duration"]))


def _artists(credit: str, info: dict[str, Any], mapping: dict[str, Any]) -> str | tuple[str, ...]:
    names = info.get("artist_names")
    if names and isinstance(names, list):
        return tuple(names)
    # The mapping is a guess, so its artists are taken only where they spell out the credit.
    mapped = mapping.get("artists") or ()
    if mapped[1:] and credit == "".join(a["artist_credit_name"] + a["join_phrase"] for a in mapped):
        return tuple(artist["artist_credit_name"] for artist in mapped)
    # Listens from Spotify join names with commas, and have an id for each name.
    spotify_ids = info.get("spotify_artist_ids") or ()
    if len(spotify_ids) == credit.count(", ") + 1 > 1:
        return tuple(credit.split(", "))
    return credit


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
