"""Which known track each newly read one is, whatever became of its path and its tags."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from tunehelm.catalog.mentions import Mention
from tunehelm.catalog.names import fold
from tunehelm.sources.folders.fingerprints import digest

T = TypeVar("T")

# 48 bits. An id that is taken is passed over, so a clash costs nothing.
_ID_DIGITS = 12

# Which of some ids the store already has.
Taken = Callable[[Sequence[str]], set[str]]


class Traits(NamedTuple):
    """What a track or a playlist file can be known again by."""

    fingerprint: str
    path: str
    title: str
    names: Hashable = ()

    @classmethod
    def of(cls, mention: Mention, fingerprint: str) -> "Traits":
        names = mention.title, mention.artists, mention.album
        return cls(fingerprint, mention.locations[0].path, mention.title, names)

    def tail(self, parts: int) -> tuple[str, ...]:
        return tuple(self.path.rsplit(os.sep, parts)[1:])


# The surest first. Only copies of the same audio need more than the fingerprint.
_CLUES: list[Callable[[Traits], Hashable]] = [
    lambda it: (it.fingerprint, it.path),
    lambda it: (it.fingerprint, it.names, it.tail(3)),
    lambda it: (it.fingerprint, it.names, it.tail(2)),
    lambda it: (it.fingerprint, it.names, it.tail(1)),
    lambda it: (it.fingerprint, it.names),
    lambda it: (it.fingerprint, it.tail(2)),
    lambda it: (it.fingerprint, it.tail(1)),
    lambda it: it.fingerprint,
    lambda it: (it.path, fold(it.title)),  # the same song in a new rip
]


def recognise(arrived: Sequence[Traits], vacated: dict[str, Traits], taken: Taken) -> list[str]:
    """An id for each arrival: that of the vacated one which it is, or else a new one."""
    ids: dict[int, str] = {}
    pair_up(ids, arrived, dict(sorted(vacated.items(), key=lambda item: item[1].path)), _CLUES)
    _add_new_ids(ids, arrived, taken)
    return [ids[at] for at in range(len(arrived))]


def pair_up(
    ids: dict[int, str],
    arrived: Sequence[T],
    left: dict[str, T],
    clues: Iterable[Callable[[T], Hashable]],
) -> None:
    """Move each id from `left` to `ids`, under the place of an arrival that shares a clue with it.

    An empty clue is shared with nothing.
    """
    for clue in clues:
        if not left or len(ids) == len(arrived):
            break
        candidates = defaultdict[Hashable, deque[str]](deque)
        for id_, traits in left.items():
            candidates[clue(traits)].append(id_)
        for at, traits in enumerate(arrived):
            if at not in ids and (key := clue(traits)) and (fitting := candidates.get(key)):
                ids[at] = fitting.popleft()
                del left[ids[at]]


def _add_new_ids(ids: dict[int, str], arrived: Sequence[Traits], taken: Taken) -> None:
    used, attempt = set[str](), 0
    while waiting := [at for at in range(len(arrived)) if at not in ids]:
        offers = [_new_id(arrived[at], attempt) for at in waiting]
        used |= taken(offers)
        for at, id_ in zip(waiting, offers, strict=True):
            if id_ not in used:
                used.add(id_)
                ids[at] = id_
        attempt += 1


def _new_id(traits: Traits, attempt: int) -> str:
    """From the content, so that any home gives a folder the same ids.

    Copies of one sound add their names, and as little of their paths as tells them apart.
    """
    of_copy = digest(traits.fingerprint, traits.names, traits.tail(attempt), attempt)
    return (of_copy if attempt else traits.fingerprint)[:_ID_DIGITS]
