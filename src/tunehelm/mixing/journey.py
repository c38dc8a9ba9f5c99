"""A journey: each track of the mix is a steady step nearer to its destination."""

from dataclasses import replace

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best, distinct, log_softmax
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError
from tunehelm.mixing.meanings import interpret
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.planner import ranks
from tunehelm.model.scales import Sound

# Being at the wrong distance from the destination counts this many times a detour of that size.
STEADINESS = 4
# At each step, taste chooses among this share of the tracks that the step has to itself.
CHOICE_SHARE, LEAST_CHOICE, MOST_CHOICE = 0.05, 2, 40
# Only the tracks nearest the route are looked at again, so a step costs the same in any library.
ROUTE, ROUTE_PER_TRACK = 10_000, 10
# The very nearest may be other copies of the destination, so the way ends at this neighbour of it.
LAST_NEIGHBOUR = 4
# Ranks grow like a volume. This root makes them grow like a length.
RANK_POWER = 1 / 3


def destination(data: Dataset, toward: str) -> tuple[int, list[str]]:
    """The track that `toward` names, and a note if that took a guess."""
    if (row := data.catalog.ids.find(toward)) is not None:
        return row, []
    meaning, note = interpret(data, toward)
    if meaning.kind != "track":
        raise InputError(
            f"A journey ends on one track, and {toward!r} is the {meaning.kind} {meaning.name}. "
            f"Add a title, or write {f'track:{toward}'!r}."
        )
    return int(meaning.tracks[0]), [note] if note else []


class Journey:
    """Distances are in sound where both ends have it, and else in taste."""

    def __init__(
        self, method: Method, context: Context, end: int, eligible: Ints, steps: int
    ) -> None:
        """steps: about how many tracks lie between the ends."""
        if not len(context.history):
            raise InputError("A journey needs a start. Give a seed, as in: mix A --toward B.")
        start, sound = int(context.history[-1]), method.scales.sound
        tracks = distinct(np.append(eligible, start))
        self.end = end
        self.taste, self.belonging = _fit(method, context, end, tracks)
        heard = int(sound.known.take(eligible).sum())
        self.by_sound = bool(sound.known[start] and sound.known[end] and heard > steps)
        if self.by_sound:
            behind, ahead = (_angles(sound, track, tracks) for track in (start, end))
        else:
            fits = _fit(method, context, start, tracks).sum(0), self.taste + self.belonging
            behind, ahead = (ranks(fit[tracks]) ** RANK_POWER for fit in fits)
        self._ahead, self._detour = np.zeros((2, len(sound.known)), np.float32)
        self._ahead[tracks], self._detour[tracks] = ahead, behind + ahead
        self._first = self._ahead[start]
        nearest = ahead[best(-ahead, LAST_NEIGHBOUR)].max()
        self._last = min(max(nearest, self._first / (steps + 1)), self._first)
        self._choice = int(
            np.clip(CHOICE_SHARE * len(tracks) / (steps + 1), LEAST_CHOICE, MOST_CHOICE)
        )
        size = ROUTE + ROUTE_PER_TRACK * steps
        self.route = np.sort(eligible[best(-self._detour[eligible], size)])

    def nearest(self, tracks: Ints, progress: float) -> Ints:
        """progress: the share of the way, which is 1 for the track before the destination."""
        wanted = self._first + progress * (self._last - self._first)
        off = STEADINESS * np.abs(self._ahead.take(tracks) - wanted) + self._detour.take(tracks)
        return np.sort(tracks[best(-off, self._choice)])


def _angles(sound: Sound, track: int, tracks: Ints) -> Floats:
    """A track of unknown sound is as far away as can be."""
    return np.arccos(np.nan_to_num(sound.likeness(track, tracks), nan=-1).clip(-1, 1))


def _fit(method: Method, context: Context, seed: int, tracks: Ints) -> Floats:
    """Taste after this one seed, and belonging to its scene: (2, catalogue), set for `tracks`."""
    state = method.start(replace(context, history=np.array([seed])))
    fit = np.zeros((2, len(method.data.catalog)), np.float32)
    fit[0, tracks] = log_softmax(method.scores(state, tracks))
    fit[1, tracks] = method.belonging(state, tracks)
    return fit
