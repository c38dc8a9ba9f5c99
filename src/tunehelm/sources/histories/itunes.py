"""Library.xml, from iTunes or the Music app: tracks, totals, ratings and playlists."""

import plistlib
import re
from typing import Any
from xml.parsers.expat import ExpatError

from tunehelm.catalog.records import Standing
from tunehelm.sources.file_urls import path_of_url
from tunehelm.sources.histories.fields import NOT_MUSIC, LeftOutError, known_numbers, number
from tunehelm.sources.histories.reader import Reader
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.members import Member
from tunehelm.sources.text import UnreadableError

_NOT_MUSIC = ("Podcast", "Movie", "TV Show", "Music Video", "Has Video", "Audiobook", "iTunesU")
_BUILT_IN = ("Master", "Distinguished Kind", "Folder")
# One bad character or date would lose the whole library. iTunes copies control codes from tags,
# XML forbids them, and no date is needed.
_NEEDLESS = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|^\s*<\?xml[^>]*>")
_DATE = re.compile(r"<date>[^<]*</date>")


class ITunes(Reader):
    source, format = "itunes", "iTunes library"

    @staticmethod
    def recognises(head: str) -> bool:
        return "<plist" in head and ("Library Persistent ID" in head or "<key>Tracks<" in head)

    def read(self, member: Member) -> None:
        xml = _DATE.sub("<string/>", _NEEDLESS.sub("", member.text())).encode()
        try:
            # plistlib refuses entity declarations, and fetches no DTD.
            library = plistlib.loads(xml, fmt=plistlib.FMT_XML)
            tracks, playlists = library["Tracks"].items(), list(library.get("Playlists", ()))
        except (ExpatError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise UnreadableError(f"It is damaged ({error}). Export it again.") from error
        places = dict(self.history.each(tracks, lambda pair: (pair[0], self._add_track(pair[1]))))
        self.history.each(playlists, lambda playlist: self._add_playlist(playlist, places))

    def _add_track(self, track: dict[str, Any]) -> int:
        if any(map(track.get, _NOT_MUSIC)):
            raise LeftOutError(NOT_MUSIC)
        song = Song(
            track.get("Name", ""),
            track.get("Artist") or track.get("Album Artist", ""),
            track.get("Album", ""),
            track.get("Persistent ID", ""),  # "Track ID" changes from one export to the next
            Standing.LISTED,
            genres=(track.get("Genre", ""),),
            columns=known_numbers(
                duration_ms=track.get("Total Time"),
                year=track.get("Year"),
                tempo=track.get("BPM"),
                track_number=track.get("Track Number"),
                disc_number=track.get("Disc Number"),
            ),
            path=path_of_url(track.get("Location", "")) or "",
        )
        place = self.history.total(song, track.get("Play Count"), track.get("Skip Count"))
        if (rating := _rating(track)) is not None:
            self.history.ratings[place] = rating
        return place

    def _add_playlist(self, playlist: dict[str, Any], places: dict[str, int]) -> None:
        if any(key in playlist for key in _BUILT_IN):
            raise LeftOutError("built-in playlist, or folder of playlists")
        ids = [str(item["Track ID"]) for item in playlist.get("Playlist Items", ())]
        tracks = [places[id_] for id_ in ids if id_ in places]
        name = playlist.get("Name", "")
        id_ = playlist.get("Playlist Persistent ID", name)
        self.history.playlist(id_, name, tracks, ordered="Smart Info" not in playlist)


def _rating(track: dict[str, Any]) -> float | None:
    if track.get("Disliked"):
        return -1
    if track.get("Loved") or track.get("Favorited"):
        return 1
    # A computed rating is the album's. A star is 20.
    if (rating := number(track.get("Rating"))) and not track.get("Rating Computed"):
        return min(max((rating - 60) / 40, -1), 1)
    return None
