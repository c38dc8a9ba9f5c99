"""The tracks, artists and genres that go with what has been typed so far."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, Texts, best
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.names import fold
from tunehelm.catalog.tracks import Labels
from tunehelm.mixing.search import LINKING_WORDS, rows_holding

# Only this many of the best-known matches are read, to see how well they match.
_READ = 200
_MOST_WORDS = 12


@dataclass(frozen=True)
class Index:
    """Rows of " folded words ", and how well known each is, from 0 to 1."""

    words: Texts
    fame: Floats
    shown: Bools

    def find(self, typed: str, limit: int) -> list[int]:
        """The rows in which each typed word starts a word, best first."""
        words = fold(typed).split()[:_MOST_WORDS]
        rows = self._holding(words)
        if not len(rows) and (telling := [word for word in words if word not in LINKING_WORDS]):
            rows = self._holding(words := telling)
        if words and len(rows) > _READ:
            # An obscure track whose name is exactly what was typed is among the shortest.
            sizes = self.words.sizes(rows).astype(float)
            rows = rows[np.union1d(best(self.fame[rows], _READ), best(-sizes, _READ // 4))]
        elif not words:
            rows = rows[best(self.fame[rows], limit)]
        return sorted(rows.tolist(), key=lambda row: -self._merit(row, words))[:limit]

    def _holding(self, words: list[str]) -> Ints:
        if not words:
            return np.flatnonzero(self.shown)
        rows = rows_holding(self.words, [f" {word}" for word in words])
        return rows[self.shown[rows]]

    def _merit(self, row: int, words: list[str]) -> float:
        text, phrase = self.words[row], " ".join(["", *words])
        whole_words = sum(f" {word} " in text for word in words) / max(len(words), 1)
        fit = (phrase in text) + len(phrase) / len(text) + whole_words / 2
        # A title ends its row. One word alone is more likely to be the start of a longer one.
        is_whole_name = text == f"{phrase} " or (len(words) > 1 and text.endswith(f"{phrase} "))
        return 3 * (float(self.fame[row]) + is_whole_name) + fit


class Suggestions:
    """Only tracks that a mix may hold are suggested, so nobody's history shows through."""

    def __init__(self, data: Dataset) -> None:
        self.data = data

    def find_tracks(self, typed: str, limit: int) -> list[int]:
        """The track with this id, and then those with these words."""
        rows, by_id = self.tracks.find(typed, limit), self.data.catalog.ids.find(typed.strip())
        if by_id is not None and self.tracks.shown[by_id]:
            return list(dict.fromkeys([by_id, *rows]))[:limit]
        return rows

    @cached_property
    def tracks(self) -> Index:
        catalog = self.data.catalog
        shown = np.zeros(len(catalog), bool)
        shown[catalog.offered] = True
        popularity = np.nan_to_num(catalog.number("popularity")).clip(0)
        fame = _scaled(np.log1p(self.data.occurrences)) + _scaled(popularity)
        return Index(catalog.search_words, _scaled(fame), shown)

    @cached_property
    def artists(self) -> Index:
        return self._labels(self.data.catalog.artists)

    @cached_property
    def genres(self) -> Index:
        return self._labels(self.data.catalog.genres)

    def _labels(self, labels: Labels) -> Index:
        tracks, of_track = self.tracks, labels.of_track
        weights = (tracks.shown * (tracks.fame + 0.1))[of_track.owners]
        totals = np.bincount(of_track.values, weights, len(labels))
        words = Texts.of(f" {key} " for key in labels.keys)
        return Index(words, _scaled(np.log1p(totals)), totals > 0)


def _scaled(values: Floats) -> Floats:
    return values / (values.max(initial=0) or 1)
