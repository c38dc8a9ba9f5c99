"""From the seeds that a user gave to the tracks that a mix starts from."""

from dataclasses import dataclass, field

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.dataset import NOBODY, OWNER, Dataset
from tunehelm.errors import InputError


@dataclass(frozen=True)
class Theme:
    """An artist or a genre that was given as a seed. A mix leans towards its tracks."""

    tracks: Ints
    reason: str
    is_artist: bool


@dataclass(frozen=True)
class Seeds:
    history: Ints  # what the method starts from: `played`, and stand-ins for each theme
    played: Ints  # tracks that were named, alone or by their playlist, in listening order
    themes: list[Theme] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def find_listener(data: Dataset, name: str | None) -> int:
    row = data.listeners.find(name or OWNER)
    return NOBODY if row is None else row


def resolve_seeds(
    data: Dataset, seeds: list[str], listener: int, rng: np.random.Generator
) -> Seeds:
    rows = [data.catalog.ids.find(seed) for seed in seeds]
    if None in rows:
        raise InputError(f"No track has the id {seeds[rows.index(None)]!r}.")
    played = np.array(rows, np.int64)
    return Seeds(played, played)
