"""Find what a user typed among the catalogue's texts, and say what comes close."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from tunehelm.catalog.arrays import Ints, Texts, run_starts
from tunehelm.catalog.names import fold
from tunehelm.catalog.tracks import Labels

SUGGESTIONS = 3
# RapidFuzz scores likeness from 0 to 100. One wrong letter in four scores 75.
LEAST_LIKENESS = 70
# A dense pass for each of a few bytes is cheaper than listing all their places.
_DENSE_BYTES = 3
_SAMPLE_BYTES = 2**12
_BLOCK_BYTES = 2**17  # those passes then stay in the processor's cache


def containing(texts: Texts, part: str, *, at: Literal["start", "end"] | None = None) -> Ints:
    """The rows whose text holds `part`, in rising order. No text is decoded."""
    wanted, starts, ends = Texts.of([part]).utf8, texts.offsets[:-1], texts.offsets[1:]
    if at:
        rows = np.flatnonzero(ends - starts >= len(wanted))
        places = starts[rows] if at == "start" else ends[rows] - len(wanted)
        return rows[_holding(texts.utf8, places, wanted)]
    places = _likely_places(texts.utf8, wanted)
    places = places[_holding(texts.utf8, places, wanted)]
    rows = np.searchsorted(ends[:-1], places, side="right")
    rows = rows[places + len(wanted) <= ends[rows]]
    return rows[run_starts(rows)]


def _likely_places(utf8: Ints, wanted: Ints) -> Ints:
    """Where `wanted` may start, going by its rarest few bytes."""
    commonness = np.bincount(utf8[:_SAMPLE_BYTES], minlength=256)
    shifts = np.argsort(commonness[wanted])[:_DENSE_BYTES].tolist()
    places, end = [np.zeros(0, np.int64)], len(utf8) - len(wanted) + 1
    for first in range(0, end, _BLOCK_BYTES):
        likely = np.ones(min(_BLOCK_BYTES, end - first), bool)
        for shift in shifts:
            likely &= utf8[first + shift :][: len(likely)] == wanted[shift]
        places.append(first + likely.nonzero()[0])
    return np.concatenate(places)


def _holding(utf8: Ints, places: Ints, wanted: Ints) -> Ints:
    """Which of these places it starts at."""
    kept = np.arange(len(places))
    for shift, byte in enumerate(wanted):
        if not len(places):
            break
        agree = (utf8.take(places + shift) == byte).nonzero()[0]
        kept, places = kept.take(agree), places.take(agree)
    return kept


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
