"""Put a given list in its smoothest order. No rule applies, and every entry stays."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from pydantic import model_validator

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.names import fold
from tunehelm.errors import InputError
from tunehelm.mixing.filters import counted
from tunehelm.mixing.lookup import closest, did_you_mean
from tunehelm.mixing.method import Method
from tunehelm.mixing.picks import pick_of
from tunehelm.mixing.request import MAX_LENGTH, Mix, Pick, TextList, Words
from tunehelm.mixing.schema import UserInput
from tunehelm.mixing.search import playlists_called
from tunehelm.mixing.tour import cheapest_order

# A cost is 1 minus a cosine, in these steps: small integers, which add up exactly.
COST_STEPS = 5000
# Dearer than the roughest join, or the two copies of a song would always come together.
SAME_SONG_COST = 4 * COST_STEPS


class Entry(NamedTuple):
    track: int | None  # None if the library does not know it
    said: Pick | None = None  # what the list itself says of it


class ReorderRequest(UserInput):
    tracks: TextList = []  # by id  # noqa: RUF012 (Pydantic copies each default)
    playlist: Words | None = None  # or a stored playlist, by its name or id
    keep_first: bool = False  # the list still opens with its first track
    method: str = "default"  # whose copy of the library to read; all give the same order

    @model_validator(mode="after")
    def _one_list(self) -> Self:
        if bool(self.tracks) == (self.playlist is not None):
            raise ValueError("Give either the ids of some tracks or a playlist's name.")
        return self


def entries_of(data: Dataset, request: ReorderRequest) -> list[Entry]:
    if request.playlist is not None:
        return [Entry(track) for track in _stored(data, request.playlist).tolist()]
    rows = [(id, data.catalog.ids.find(id)) for id in request.tracks]
    if all(row is None for _, row in rows):
        raise InputError(
            f"The library knows none of these track ids, such as {request.tracks[0]!r}. "
            "Give ids, a playlist file or a stored playlist's name."
        )
    return [Entry(row, stranger(id=id) if row is None else None) for id, row in rows]


def _stored(data: Dataset, name: str) -> Ints:
    name = name.removeprefix("playlist:").strip()
    sequences = data.sequences
    if rows := playlists_called(sequences, name, thorough=True):
        return max((sequences.tracks[row] for row in rows), key=len)
    names = sorted(set(sequences.names) - {""})
    close = (names[place] for _, place in closest(fold(name), map(fold, names)))
    advice = did_you_mean(close, "Give a playlist file, a stored playlist's name, or track ids.")
    raise InputError(f"No stored playlist is named {name!r}. {advice}")


def stranger(**known: object) -> Pick:
    """An entry as it is shown if it is no track of the library."""
    blank = {"id": "", "title": "", "artists": [], "score": 0, "reason": "not in the library"}
    return Pick.model_validate(blank | known)


def reordered(method: Method, entries: Sequence[Entry], *, keep_first: bool = False) -> Mix:
    """Entries of unknown sound go to the end, in their own order."""
    if len(entries) > MAX_LENGTH:
        raise InputError(
            f"The list has {len(entries):,} entries, and at most {MAX_LENGTH:,} can be reordered. "
            "Split it first."
        )
    rows = np.array([-1 if entry.track is None else entry.track for entry in entries], int)
    is_heard = (rows >= 0) & (method.scales.sound.known[rows] > 0)
    heard, unheard = np.flatnonzero(is_heard), np.flatnonzero(~is_heard)
    opening = int(keep_first and 0 in unheard[:1])
    order = cheapest_order(_costs(method, rows[heard]), keep_first=keep_first and not opening)
    places = np.concatenate([unheard[:opening], heard[order], unheard[opening:]])
    before, after = _flows(method, rows[heard]), _flows(method, rows[heard[order]])
    flow_into = dict(zip(heard[order][1:].tolist(), after, strict=True))
    picks = [_pick(method, entries[place], flow_into.get(place)) for place in places.tolist()]
    notes = _notes(before, after, int((rows < 0).sum()), int((rows[unheard] >= 0).sum()))
    return Mix(tracks=picks, notes=notes)


def _pick(method: Method, entry: Entry, flow: float | None) -> Pick:
    track, said = entry
    if track is None:
        assert said is not None
        return said
    reason = "opens the list" if method.scales.sound.known[track] else "its sound is unknown"
    pick = pick_of(method, track, flow or 0, reason if flow is None else f"smoothness {flow:.2f}")
    if said is None or said.path in (None, pick.path):
        return pick
    # The list still plays the file that it named, though the library has another copy.
    return pick.model_copy(update=said.model_dump(include={"path", "start_ms", "end_ms"}))


def _costs(method: Method, tracks: Ints) -> Ints:
    sound, songs = method.scales.sound, method.data.catalog.songs[tracks]
    costs = np.empty((len(tracks), len(tracks)), np.int16)
    for row, track, song in zip(costs, tracks, songs, strict=True):
        flows = sound.flow(track, tracks)
        row[:] = COST_STEPS * (1 - np.where(np.isnan(flows), 0, flows)) + 0.5
        row[songs == song] = SAME_SONG_COST
    return costs


def _flows(method: Method, tracks: Ints) -> list[float]:
    sound = method.scales.sound
    flows = [sound.flow(tracks[at - 1], tracks[at : at + 1])[0] for at in range(1, len(tracks))]
    return np.nan_to_num(flows).tolist()


def _notes(before: list[float], after: list[float], strangers: int, unheard: int) -> list[str]:
    notes = []
    if after:
        was, now = np.mean(before), np.mean(after)
        notes.append(f"The mean smoothness of a join went from {was:.2f} to {now:.2f}, of 1.")
    if unheard:
        notes.append(
            f"Kept in the given order, for lack of sound: {counted(unheard, 'track')}. "
            "Run tunehelm analyze, or import acoustic columns."
        )
    if strangers:
        notes.append(
            f"Kept in the given order, as not in the library: {counted(strangers, 'track')}. "
            "Import their folder, and run tunehelm analyze."
        )
    return notes
