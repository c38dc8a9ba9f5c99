"""A simulated listener whose taste drifts, on real tracks with hidden subgenres.

Each subgenre has a season of a few months. A session stays in one. Half of its tracks are replays,
likelier the more recently and often they were finished; the rest are found by popularity and by
artist. Whether a track is finished depends on a hidden liking, which wears off with its plays.
"""

from dataclasses import dataclass, replace

import numpy as np

from tunehelm.catalog.arrays import Keys, Ragged, Texts
from tunehelm.catalog.dataset import DAY_SECONDS, Dataset, Marks, Sequences

START = 1_672_531_200  # 2023-01-01, in UTC
SEASONS, SEASON_DAYS = 8, 50
SESSIONS_A_DAY, SESSION_TRACKS, TRACK_SECONDS = 2, 12, 220
REPLAY_SHARE, MEMORY_DAYS, WEAR = 0.5, 30, 0.06


@dataclass(frozen=True)
class Log:
    tracks: np.ndarray
    times: np.ndarray
    finished: np.ndarray
    sessions: np.ndarray

    def finished_between(self, start: float, end: float) -> np.ndarray:
        return self.tracks[self.finished & (self.times >= start) & (self.times < end)]

    def library(self, data: Dataset, end: float) -> Dataset:
        """The tracks of `data`, with no playlists, and this history until `end`."""
        plays, skips = (which & (self.times < end) for which in (self.finished, ~self.finished))
        _, sessions = np.unique(self.sessions[plays], return_inverse=True)
        count, ones = sessions.max() + 1, np.ones(skips.sum(), np.float32)
        unnamed = Texts.of([""] * count)
        rows = Ragged.grouped(sessions, self.tracks[plays], count)
        whose = np.zeros(count, np.int32)
        return replace(
            data,
            sequences=Sequences(rows, self.times[plays], whose == 0, whose, unnamed, unnamed),
            listeners=Keys.of(["me"]),
            skips=Marks(0 * ones.astype(np.int32), self.tracks[skips], ones, self.times[skips]),
        )


def simulate(data: Dataset, subgenres: list[np.ndarray], days: int, seed: int) -> Log:
    """subgenres: the tracks of each."""
    rng, catalog = np.random.default_rng(seed), data.catalog
    artists, fame = catalog.artists.first, np.exp(catalog.number("popularity") / 15)
    liking = 1 + rng.normal(size=len(catalog.artists))[artists] + rng.normal(size=len(catalog))
    chosen = rng.choice(len(subgenres), SEASONS, replace=False)
    peaks = np.linspace(0, days, SEASONS)
    memory, plays, rows = np.zeros(len(catalog)), np.zeros(len(catalog)), []
    for session in range(days * SESSIONS_A_DAY):
        day, turn = divmod(session, SESSIONS_A_DAY)
        memory *= np.exp(-1 / (MEMORY_DAYS * SESSIONS_A_DAY))
        moods = np.exp(-(((day - peaks) / SEASON_DAYS) ** 2) / 2) + 0.02
        pool = subgenres[rng.choice(chosen, p=moods / moods.sum())]
        known = np.bincount(artists[pool], memory[pool])[artists[pool]]
        replays, finds = memory[pool] ** 0.7, fame[pool] * (1 + known) * (plays[pool] == 0) + 1e-9
        chances = finds / finds.sum() + REPLAY_SHARE / (1 - REPLAY_SHARE) * replays / (
            replays.sum() + 1
        )
        tracks = rng.choice(pool, SESSION_TRACKS, replace=False, p=chances / chances.sum())
        odds = np.exp(1.5 * (liking[tracks] - WEAR * plays[tracks]))
        finished = rng.random(SESSION_TRACKS) < odds / (1 + odds)
        memory[tracks] = np.where(finished, memory[tracks] + 1, memory[tracks] / 2)
        plays[tracks] += 1
        opens = START + day * DAY_SECONDS + (8 + 10 * turn + rng.random()) * 3600
        times = opens + TRACK_SECONDS * np.arange(SESSION_TRACKS)
        rows.append((tracks, times, finished, np.full(SESSION_TRACKS, session)))
    return Log(*map(np.concatenate, zip(*rows, strict=True)))
