"""What one scrobbler says is playing, and the skips that can be told from that."""

from dataclasses import dataclass
from typing import NamedTuple

from tunehelm.catalog.batch import SKIP_UNDER_MS
from tunehelm.mixing.plays import HASTY_SECONDS
from tunehelm.sources.histories.songs import Song

# A shorter track may have been heard for long enough to be scrobbled.
SHORTEST_MS = 2 * SKIP_UNDER_MS
ASSUMED_MS = 600_000  # for which a track of unknown length is shown as playing


class Skip(NamedTuple):
    song: Song
    started: float  # Unix seconds
    ms_played: float


@dataclass
class Scrobbler:
    song: Song | None = None
    started: float = 0
    was_hasty: bool = False  # whether the track before this one was left at once
    last_listen: int = 0  # the time of the latest one that was kept

    def announce(self, song: Song, now: float) -> Skip | None:
        """The track that this one cut short, if it surely did."""
        before = self.song
        if before and (before.title, before.artists) == (song.title, song.artists):
            # Players announce a track again after a pause or a seek.
            self.started = self.started if self.playing(now) else now - SKIP_UNDER_MS / 1000
            return None
        skip = before and Skip(before, self.started, 1000 * (now - self.started))
        is_hasty = now - self.started < HASTY_SECONDS
        is_hunting = is_hasty and self.was_hasty
        self.song, self.started, self.was_hasty = song, now, is_hasty
        if skip and 0 <= skip.ms_played < SKIP_UNDER_MS and _length_ms(skip.song) > SHORTEST_MS:
            return None if is_hunting else skip
        return None

    def playing(self, now: float) -> Song | None:
        lasts = self.song and now < self.started + (_length_ms(self.song) or ASSUMED_MS) / 1000
        return self.song if lasts else None


def _length_ms(song: Song) -> float:
    return float(dict(song.columns).get("duration_ms", 0))
