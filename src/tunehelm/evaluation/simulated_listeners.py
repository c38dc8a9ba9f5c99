"""Listeners whose tastes the engine cannot see, and a radio session with one of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.mixing.listener import MEMORY, Listener
from tunehelm.mixing.method import Method
from tunehelm.mixing.mixer import prepare
from tunehelm.mixing.plays import Play
from tunehelm.mixing.radio_schema import RadioRequest
from tunehelm.mixing.station import Station
from tunehelm.model.descriptors import UNKNOWN
from tunehelm.model.rewards import unit_length

# Whether the listener would finish the last of the tracks played so far.
Wants = Callable[[Sequence[int], np.random.Generator], bool]

# As in Liebman, Saar-Tsechansky and Stone 2015.
CLUSTERS, SAMPLED_SHARE = 10, 0.7
COMPARED = 500


@dataclass(frozen=True)
class SimulatedListener:
    seeds: Ints
    wants: Wants
    noise: float = 0.0  # the share of their feedback that is the toss of a coin


def liking(tracks: Bools) -> Wants:
    return lambda played, rng: bool(tracks[played[-1]])


def changing(first: Wants, second: Wants, after: int) -> Wants:
    return lambda played, rng: (first if len(played) <= after else second)(played, rng)


def playlist_clusters(data: Dataset, rng: np.random.Generator) -> list[Ints]:
    """Playlists, grouped by k-means on their counts of artists."""
    from scipy.cluster.vq import kmeans2

    artists = data.catalog.artists
    counts = data.sequences.tracks.matrix(len(data.catalog)) @ artists.of_track.matrix(len(artists))
    _, cluster_of = kmeans2(unit_length(counts.toarray()), CLUSTERS, minit="++", seed=rng)
    return [np.flatnonzero(cluster_of == cluster) for cluster in np.unique(cluster_of)]


def rewarding(
    playlists: Sequence[Ints], bins: Ints, welcome_share: float, rng: np.random.Generator
) -> Wants:
    """DJ-MC's listener, counted from a sample of the playlists' transitions.

    The paper's listener gives a reward. This one skips unless the reward is within the best
    `welcome_share` of those that the catalogue's tracks would earn in that place.
    """
    pairs = np.concatenate([np.stack([row[:-1], row[1:]], 1) for row in playlists])
    pairs = rng.permutation(pairs)[: round(SAMPLED_SHARE * len(pairs))]
    # An unknown song between the pairs keeps one from running on into the next.
    apart = np.pad(bins[pairs], ((0, 0), (0, 1), (0, 0)), constant_values=UNKNOWN)
    hidden = Listener.of(apart.reshape(-1, bins.shape[1]))
    others = rng.integers(len(bins), size=COMPARED)

    def wants(played: Sequence[int], rng: np.random.Generator) -> bool:
        songs, before = bins[np.append(others, played[-1])], bins[list(played[:-1][-MEMORY:])]
        lags = np.arange(len(before), 0, -1)
        recalled = (rng.random(len(lags)) < 1 / lags) / lags
        rewards = hidden.song_rewards(songs) + recalled @ hidden.pair_rewards(before, songs)
        return bool(np.mean(rewards[:-1] >= rewards[-1]) < welcome_share)

    return wants


def listen(
    method: Method, listener: SimulatedListener, length: int, seed: int, *, told: bool = True
) -> tuple[Ints, Bools]:
    """The tracks of one session, and which were skipped. told: whether the radio learns of it."""
    request = RadioRequest(seeds=[method.data.catalog.ids[it] for it in listener.seeds], seed=seed)
    station, rng = Station(method, prepare(method, request)), np.random.default_rng([seed, 1])
    played, skipped = [], []
    for _ in range(length):
        played.append(station.next().track)
        is_random, coin = rng.random(2) < (listener.noise, 0.5)
        skipped.append(coin if is_random else not listener.wants(played, rng))
        if told and skipped[-1]:
            station.revise(len(station.plays) - 1, Play(played[-1], "skip"))
    return np.array(played), np.array(skipped)
