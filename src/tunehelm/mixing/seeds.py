"""From the seeds that a user gave to the tracks that a mix starts from."""

from dataclasses import dataclass, field

import numpy as np

from tunehelm.catalog.arrays import Ints, draw
from tunehelm.catalog.dataset import Dataset
from tunehelm.mixing.listeners import unused_listeners
from tunehelm.mixing.meanings import Meaning, interpret
from tunehelm.mixing.method import Context
from tunehelm.mixing.openers import HANDFUL, from_listening

# The share of the last of five genres. Below it, only a genre's more central half is boosted.
CENTRAL_SHARE = 0.2


@dataclass(frozen=True)
class Theme:
    """An artist, a genre or a season that the seeds name. A mix leans towards its tracks."""

    tracks: Ints
    reason: str
    is_artist: bool


@dataclass(frozen=True)
class Seeds:
    history: Ints  # what the method starts from: stand-ins for each theme, then `played`
    played: Ints  # tracks that were named, alone or by their playlist, in listening order
    themes: list[Theme] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def resolve_seeds(
    data: Dataset, seeds: list[str], asker: Context, rng: np.random.Generator
) -> Seeds:
    if not seeds:
        history = from_listening(data, asker, rng)
        notes = [] if asker.is_personal else unused_listeners(data)
        return Seeds(history, np.zeros(0, np.int64), notes=notes)
    played: list[int] = []
    leanings: dict[tuple[str, str], Meaning] = {}
    notes = []
    for seed in seeds:
        if (row := data.catalog.ids.find(seed)) is not None:
            played.append(row)
            continue
        meaning, note = interpret(data, seed)
        if note and note not in notes:
            notes.append(note)
        if meaning.kind in ("artist", "genre"):
            leanings[meaning.kind, meaning.name] = meaning
        else:
            played += meaning.tracks.tolist()
    stand_ins = [track for meaning in leanings.values() for track in _stand_ins(data, meaning, rng)]
    # Methods weigh the latest tracks most, so no theme may have the end to itself.
    rng.shuffle(stand_ins)
    themes = [_theme(meaning) for meaning in leanings.values()]
    # A carol's artist, genre and year would lead to anything but carols.
    if played and (seasonal := data.kinds["seasonal"])[played].all():
        themes.append(Theme(np.flatnonzero(seasonal), "also seasonal", is_artist=False))
    return Seeds(np.array(stand_ins + played, np.int64), np.array(played, np.int64), themes, notes)


def _theme(meaning: Meaning) -> Theme:
    is_artist = meaning.kind == "artist"
    shares = np.broadcast_to(meaning.shares, meaning.tracks.shape)
    central = meaning.tracks[shares >= min(float(np.median(shares)), CENTRAL_SHARE)]
    return Theme(central, f"{'by' if is_artist else 'tagged'} {meaning.name}", is_artist)


def _stand_ins(data: Dataset, meaning: Meaning, rng: np.random.Generator) -> list[int]:
    """Well-known tracks for which the artist or genre is central."""
    popularity = np.nan_to_num(data.catalog.number("popularity")[meaning.tracks]).clip(0)
    relative = 0.1 + popularity / (popularity.max() or 1)
    fame = (data.occurrences[meaning.tracks] + 0.1) * relative**3
    # Hits gather tags, so a tag's share must count for more than fame does.
    return draw(meaning.tracks, fame * meaning.shares**3, HANDFUL, rng).tolist()
