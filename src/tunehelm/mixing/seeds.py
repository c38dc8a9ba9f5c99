"""From the seeds that a user gave to the tracks that a mix starts from."""

from dataclasses import dataclass, field

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.catalog.dataset import NOBODY, OWNER, Dataset
from tunehelm.errors import InputError
from tunehelm.mixing.lookup import closest, did_you_mean
from tunehelm.mixing.meanings import Meaning, interpret

# How many tracks stand in for an artist, a genre or a listener's taste.
HANDFUL = 5
# A listener's session is half as likely to start a mix as one that is this many sessions newer.
SESSION_HALF_LIFE = 30
# The share of the last of five genres. Below it, only a genre's more central half is boosted.
CENTRAL_SHARE = 0.2
_LISTENERS_SHOWN = 10


@dataclass(frozen=True)
class Theme:
    """An artist or a genre that was given as a seed. A mix leans towards its tracks."""

    tracks: Ints
    reason: str
    is_artist: bool


@dataclass(frozen=True)
class Seeds:
    history: Ints  # what the method starts from: stand-ins for each theme, then `played`
    played: Ints  # tracks that were named, alone or by their playlist, in listening order
    themes: list[Theme] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def find_listener(data: Dataset, name: str | None) -> int:
    """The listener's row, or NOBODY for an owner of whom nothing is known."""
    name, listeners = (name or "").strip() or OWNER, data.listeners
    row = listeners.find(name)
    if row is None:
        key = name.casefold()
        row = next((row for row, known in enumerate(listeners) if known.casefold() == key), None)
    if name.casefold() == OWNER:
        with_history = np.flatnonzero(data.heard.tracks.lengths)
        if len(with_history) == 1:
            return int(with_history[0])
        return NOBODY if row is None else row
    if row is None:
        raise InputError(f"No listener is named {name!r}. {_known_listeners(data, name)}")
    return row


def resolve_seeds(
    data: Dataset, seeds: list[str], listener: int, rng: np.random.Generator
) -> Seeds:
    if not seeds:
        history = _from_listening(data, listener, rng)
        return Seeds(history, np.zeros(0, np.int64), notes=_unused_listeners(data, listener))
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
    return _draw(meaning.tracks, fame * meaning.shares**3, HANDFUL, rng).tolist()


def _draw(items: Ints, weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Sample without replacement, in random order."""
    return rng.permutation(items[best(weights / rng.exponential(size=len(items)), count)])


def _from_listening(data: Dataset, listener: int, rng: np.random.Generator) -> Ints:
    """A few tracks that this listener played and that go together."""
    if listener == NOBODY or not len(tracks := data.heard.tracks[listener]):
        return np.zeros(0, np.int64)
    plays = data.heard.plays[data.heard.tracks.span(listener)]
    sequences = data.sequences.tracks
    sessions = np.flatnonzero((data.sequences.listeners == listener) & (sequences.lengths > 0))
    lengths = sequences.lengths[sessions]
    if rng.random() * plays.sum() >= lengths.sum():
        return _around_a_favourite(data, tracks, plays, rng)
    age = np.argsort(np.argsort(-data.sequences.times[sequences.offsets[sessions]]))
    weights = np.minimum(lengths, HANDFUL) * 0.5 ** (age / SESSION_HALF_LIFE)
    session = sequences[_draw(sessions, weights, 1, rng)[0]]
    start = rng.integers(max(len(session) - HANDFUL, 0) + 1)
    return session[start : start + HANDFUL].astype(np.int64)


def _around_a_favourite(
    data: Dataset, tracks: Ints, plays: Floats, rng: np.random.Generator
) -> Ints:
    """One much-played track, after others that share its artist or its first genre."""
    (favourite,) = _draw(tracks, plays, 1, rng)
    akin = np.zeros(len(tracks), bool)
    for labels in (data.catalog.artists, data.catalog.genres):
        akin |= np.isin(labels.first[tracks], labels.of_track[favourite][:1])
    akin &= tracks != favourite
    return np.append(_draw(tracks[akin], plays[akin], HANDFUL - 1, rng), favourite).astype(np.int64)


def _unused_listeners(data: Dataset, listener: int) -> list[str]:
    if listener != NOBODY or not data.heard.tracks.lengths.any():
        return []
    return [f"No history is used, since --listener names nobody. {_known_listeners(data, OWNER)}"]


def _known_listeners(data: Dataset, name: str) -> str:
    listeners = data.listeners
    if not len(listeners):
        return "The library has no listening history. Import theirs, or name no listener."
    shown = [listeners[row] for row in listeners.sorted_rows[:_LISTENERS_SHOWN]]
    if len(listeners) <= _LISTENERS_SHOWN:
        return f"Use one of: {', '.join(shown)}."
    close = closest(name.casefold(), map(str.casefold, listeners))
    examples = f"There are {len(listeners):,}, such as {', '.join(shown)}."
    return did_you_mean((listeners[row] for _, row in close), examples)
