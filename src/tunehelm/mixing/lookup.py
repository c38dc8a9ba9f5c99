"""Find what a user typed among the catalogue's texts, and say what comes close."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from tunehelm.catalog.arrays import Ints, Texts
from tunehelm.catalog.names import fold
from tunehelm.catalog.tracks import Labels

SUGGESTIONS = 3
# RapidFuzz scores likeness from 0 to 100. One wrong letter in four scores 75.
LEAST_LIKENESS = 70
# A dense pass for each of the first few bytes is cheaper than listing all their places.
_DENSE_BYTES = 4
_BLOCK_BYTES = 2**17  # those passes then stay in the processor's cache


def containing(texts: Texts, part: str, *, at: Literal["start", "end"] | None = None) -> Ints:
    """The rows whose text holds `part`, in rising order. No text is decoded."""
    wanted, utf8 = Texts.of([part]).utf8, texts.utf8
    places = _places_of(wanted[:_DENSE_BYTES], utf8, max(len(utf8) - len(wanted) + 1, 0))
    for shift, byte in enumerate(wanted[_DENSE_BYTES:], _DENSE_BYTES):
        if not len(places):
            break
        places = places[utf8[places + shift] == byte]
    ends = texts.offsets[1:]
    rows = np.searchsorted(ends[:-1], places, side="right")
    inside = places + len(wanted) <= ends[rows]
    if at:
        inside &= places == (texts.offsets[rows] if at == "start" else ends[rows] - len(wanted))
    rows = rows[inside]
    return rows[np.diff(rows, prepend=-1) > 0]


def _places_of(wanted: Ints, utf8: Ints, end: int) -> Ints:
    """Where these few bytes start, before `end`."""
    places = [np.zeros(0, np.int64)]
    for first in range(0, end, _BLOCK_BYTES):
        starts = np.ones(min(_BLOCK_BYTES, end - first), bool)
        for shift, byte in enumerate(wanted, first):
            starts &= utf8[shift : shift + len(starts)] == byte
        places.append(first + starts.nonzero()[0])
    return np.concatenate(places)


def find_label(labels: Labels, name: str) -> int | None:
    """An artist or a genre by its folded name, with or without "The", however "and" is spelt."""
    linked = fold(name.replace("&", " and ")).replace(" n ", " and ")
    links = (linked.replace(" and ", link) for link in (" and ", " ", " n "))
    for words in dict.fromkeys([fold(name), *links]):
        for spelling in (words, f"the {words}", words.removeprefix("the ")):
            if (label := labels.keys.find(spelling)) is not None:
                return label
    return None


def closest(typed: str, keys: Iterable[str]) -> list[tuple[float, int]]:
    """The (likeness, row) of the few keys that are most like `typed`, in any word order."""
    from rapidfuzz import fuzz, process  # only a mistake pays for this import

    matches = process.extract(
        typed,
        list(keys),
        scorer=fuzz.token_sort_ratio,
        limit=SUGGESTIONS,
        score_cutoff=LEAST_LIKENESS,
    )
    return [(likeness, row) for _, likeness, row in matches]


def did_you_mean(names: Iterable[str], otherwise: str = "Check the spelling.") -> str:
    choices = " or ".join(map(repr, dict.fromkeys(names)))
    return f"Did you mean {choices}?" if choices else otherwise


def unknown_label(labels: Labels, kind: str, name: str) -> str:
    """Say that no artist or genre has this name, and what to try."""
    if not len(labels):
        return f"No {kind} is named {name!r}: the library has no {kind}s. Import some first."
    close = [labels.names[row] for _, row in closest(fold(name), labels.keys)]
    return f"No {kind} is named {name!r}. {did_you_mean(close)}"
