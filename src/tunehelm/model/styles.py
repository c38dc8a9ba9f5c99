"""Two descriptions of each track for a radio: its style, and the traits of its measures."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Catalog
from tunehelm.model.descriptors import BINS
from tunehelm.model.facts import genre_facts
from tunehelm.model.likeness import era_directions
from tunehelm.model.rewards import unit_length
from tunehelm.model.scenes import Scenes

STYLE_AXES, TRAITS = 40, 12
# Of a style's parts: the lists that hold the track, its learned vector, genres, sound and era.
WEIGHTS = 1, 2.5, 1.5, 0.25, 0.25
LEARNED_PLAYS = 5  # with this many, a track's learned vector has half its weight


def styles_of(
    data: Dataset, scenes: Scenes | None, learned: Floats | None, sound: Floats
) -> Floats:
    """Along their main axes, the strongest first. learned: a policy's vectors, the bias last."""
    catalog, plays = data.catalog, data.occurrences[:, None].astype(np.float32)
    missing = sound[:, :0]
    learned = missing if learned is None else learned[:, :-1] - learned[:, :-1].mean(0)
    parts = (
        unit_length(scenes.tracks) if scenes else missing,
        unit_length(learned) * (plays / (plays + LEARNED_PLAYS)),
        _with_artists(genre_facts(catalog.genres), catalog),
        _with_artists(unit_length(sound), catalog),
        era_directions(catalog),
    )
    weighted = [weight * part for part, weight in zip(parts, WEIGHTS, strict=True)]
    joined = np.hstack(weighted, dtype=np.float32)
    styles = joined @ _main_axes(joined, STYLE_AXES)[1]
    # A track of which little is known stays short, so that it is not very like any other.
    lengths = np.linalg.norm(styles, axis=1, keepdims=True)
    return styles / np.maximum(lengths, np.median(lengths).clip(1e-6, 1))


def traits_of(bins: Ints, regions: Ragged) -> Floats:
    """Each track along the main ways in which the regions' shares of the bins differ.

    Tastes in tempo, energy and the like differ much as styles do. So a few skips can teach a weight
    for each trait, where one for each bin would take dozens. A row's mean squared length is 1.
    """
    (size, measures), width = bins.shape, BINS + 1
    cells = bins % width + width * np.arange(measures, dtype=np.int32)
    one_hot = Ragged(measures * np.arange(size + 1), cells.ravel()).matrix(width * measures)
    shares = (regions.matrix(size) @ one_hot).toarray() / np.maximum(regions.lengths, 1)[:, None]
    shares[:, BINS::width] = 0  # the cells for a missing value
    spreads, axes = _main_axes(shares - shares.mean(0), TRAITS)
    traits = one_hot @ (axes * spreads)
    traits -= traits.mean(0)
    return (traits / max(np.linalg.norm(traits) / size**0.5, 1e-6)).astype(np.float32)


def _with_artists(vectors: Floats, catalog: Catalog) -> Floats:
    """Each track's direction and as much of its artist's, which also places an untagged track."""
    credits = catalog.artists.of_track.heads(1).matrix(len(catalog.artists))
    return unit_length(vectors + credits @ unit_length(credits.T @ vectors))


def _main_axes(rows: Floats, count: int) -> tuple[Floats, Floats]:
    """The spread along each of the main axes, and those axes as columns. The strongest is first."""
    variances, axes = np.linalg.eigh(rows.T @ rows)
    return np.sqrt(variances[::-1][:count].clip(0)), axes[:, ::-1][:, :count]
