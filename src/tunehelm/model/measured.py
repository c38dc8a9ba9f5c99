"""Measures that have a name, such as tempo or energy, from a table or else from analysis."""

from collections.abc import Iterator, Mapping

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.rewards import empirical_cdf

# Spotify's tables and analysis give these in the same units.
SAME_UNITS = ("tempo", "loudness", "key", "mode")
# Analysis does not measure Spotify's energy. The mean rank of these stands in for it.
ENERGY_PARTS = ("loudness", "brightness", "noisiness", "beat_strength")


class Measured(Mapping[str, Floats]):
    """The catalogue's numeric columns and the analysed measures, with a row for each track."""

    def __init__(self, data: Dataset) -> None:
        self._data, catalog = data, data.catalog
        heard = data.sounds.named if data.sounds and len(data.sounds.body) else {}
        # A user's own column keeps its name, and its unit may be anything.
        own = {*catalog.categories, *(name for name in catalog.numbers if name not in SAME_UNITS)}
        self._heard = {name: values for name, values in heard.items() if name not in own}

    def __iter__(self) -> Iterator[str]:
        return iter(self._data.catalog.numbers | self._heard)

    def __len__(self) -> int:
        return len(self._data.catalog.numbers | self._heard)

    def __getitem__(self, name: str) -> Floats:
        if name not in self._heard:
            return self._data.catalog.numbers[name]
        return _filled(self._data.catalog.number(name), by_track(self._data, self._heard[name]))


def by_track(data: Dataset, analysed: Floats, missing: float = np.nan) -> Floats:
    """From a row for each analysed track to a row for each track."""
    assert data.sounds is not None
    spare = np.full((1, *analysed.shape[1:]), missing, analysed.dtype)
    return np.concatenate([analysed, spare])[data.sounds.rows]


def ranks_among(values: Floats, reference: Ints) -> Floats:
    """Each value's rank, from 0 to 1, among the `reference` rows. NaN stays NaN."""
    known = values[reference][np.isfinite(values[reference])]
    ranks = np.full(len(values), np.nan, np.float32)
    finite = np.isfinite(values)
    ranks[finite] = empirical_cdf(np.sort(known), values[finite])
    return ranks


def energy_ranks(data: Dataset) -> Floats:
    """Each track's rank among those whose energy comes from the same place; NaN if unknown."""
    offered = data.catalog.offered
    stated = ranks_among(data.catalog.number("energy"), offered)
    if data.sounds is None:
        return stated
    parts = [ranks_among(by_track(data, data.sounds.named[name]), offered) for name in ENERGY_PARTS]
    heard = np.where(data.sounds.rows >= 0, np.nan_to_num(parts, nan=0.5).mean(0), np.nan)
    return _filled(stated, ranks_among(heard, offered))


def tempos(data: Dataset) -> Floats:
    """Beats a minute; NaN if unknown, which a table may write as 0."""
    tempo = Measured(data).get("tempo", data.catalog.number("tempo"))
    return np.where(tempo > 0, tempo, np.nan)


def shared_ranks(data: Dataset) -> Floats:
    """(tracks, 3) ranks that mean the same for a table's tracks and analysed ones."""
    assert data.sounds is not None
    offered = data.catalog.offered
    # Both are in dB, but they are not measured alike, so each is ranked by itself.
    stated, heard = data.catalog.number("loudness"), by_track(data, data.sounds.named["loudness"])
    loudness = _filled(ranks_among(stated, offered), ranks_among(heard, offered))
    return np.stack([ranks_among(tempos(data), offered), loudness, energy_ranks(data)], 1)


def _filled(values: Floats, others: Floats) -> Floats:
    return np.where(np.isnan(values), others, values)
