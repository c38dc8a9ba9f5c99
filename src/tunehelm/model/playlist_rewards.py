"""Sakurai's four rewards for a whole playlist, and their weighted sum (eq. 12 to 17)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.rewards import empirical_cdf, unit_length
from tunehelm.model.scales import popularity_of
from tunehelm.model.sound_space import sound_directions


@dataclass(frozen=True)
class PlaylistRewards:
    """The rewards have the names of their sliders. Playlists are (cases, samples, length)."""

    features: Floats  # the vectors by which a playlist is compared with the truth
    sounds: Floats
    popularity: Floats  # over the highest
    recency: Floats  # 0 for the oldest year and 1 for the newest

    @classmethod
    def of(cls, data: Dataset, features: Floats) -> Self:
        popularity, years = _filled(popularity_of(data)), _filled(data.catalog.number("year"))
        return cls(
            features,
            sound_directions(data),
            popularity / (np.abs(popularity).max() or 1),
            (years - years.min()) / (np.ptp(years) or 1),
        )

    def lacking(self) -> list[str]:
        """The guiding rewards that are the same for every playlist."""
        values = {"smooth": self.sounds, "popular": self.popularity, "recent": self.recency}
        return [name for name, value in values.items() if not np.ptp(value, axis=0).any()]

    def mean_features(self, playlists: Ints) -> Floats:
        """The direction of each playlist's mean vector (eq. 4). -1 is no track."""
        return unit_length((self.features[playlists] * (playlists >= 0)[..., None]).sum(-2))

    def raw(self, playlists: Ints, previous: Ints, truth: Ints) -> dict[str, Floats]:
        """Each reward, as (cases, samples).

        previous: each case's last track. truth: (cases, any), what really followed, then -1.
        """
        before = self.sounds[preceding(previous, playlists)]
        return {
            "taste": (self.mean_features(playlists) * self.mean_features(truth)[:, None]).sum(-1),
            "smooth": (before * self.sounds[playlists]).sum(-1).mean(-1),
            "popular": self.popularity[playlists].mean(-1),
            "recent": self.recency[playlists].mean(-1),
        }


def preceding(previous: Ints, playlists: Ints) -> Ints:
    """The track before each one, starting with the last of the case's history."""
    before = np.roll(playlists, 1, -1)
    before[..., 0] = previous[:, None]
    return before


def combined(raw: dict[str, Floats], weights: dict[str, float]) -> Floats:
    """Equation 17, with weights that are scaled to sum to 1. `raw` is its own reference sample."""
    quantiles = [empirical_cdf(np.sort(raw[name], None), raw[name]) for name in weights]
    return np.average(quantiles, 0, list(weights.values())).astype(np.float32)


def _filled(values: Floats) -> Floats:
    """With the median in place of what is unknown, so that it neither helps nor harms."""
    known = np.isfinite(values)
    return np.where(known, values, np.median(values[known]) if known.any() else 0)
