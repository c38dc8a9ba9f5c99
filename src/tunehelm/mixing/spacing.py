"""Keep the tracks of one artist, or of one album, apart."""

from copy import copy
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints
from tunehelm.catalog.tracks import Labels
from tunehelm.mixing.filters import counted
from tunehelm.mixing.stock import Stock


class Spacing:
    """The rule that `gap` other tracks lie between two that share a label."""

    def __init__(
        self, kind: str, labels: Labels, gap: int, played: Ints, stock: Stock | None
    ) -> None:
        self.kind, self.labels, self.gap, self._stock = kind, labels, gap, stock
        self._step = 0
        # The step of the mix from which each track keeps the gap.
        self._free_from = np.zeros(len(labels.of_track), np.int32)
        self._relaxed, self._least_gap = 0, gap
        self._slots = 0
        self._like_last: Bools | None = None  # shares a label with the reserved last track
        for track in played[-gap:]:
            self._pass(track)

    def plan(self, slots: int) -> None:
        """Look ahead over the `slots` tracks that the mix still needs."""
        self._slots = slots
        if self._stock:
            self._stock.plan(slots)

    def reserve(self, last: int) -> None:
        """Keep the gap before a track that is to follow the last slot."""
        self._like_last = np.zeros(len(self._free_from), bool)
        for label in self.labels.of_track[last]:
            self._like_last[self.labels.tracks[label]] = True

    def fork(self) -> Self:
        """A copy to try tracks on. It is for a radio, which has no stock."""
        twin = copy(self)
        twin._free_from = self._free_from.copy()
        return twin

    def strain(self, tracks: Ints) -> Ints:
        """0 for a track that keeps the gap, now and later; higher the more it gives up."""
        early = np.maximum(self._free_from.take(tracks) - self._step, 0)
        if self._like_last is not None:
            early = np.maximum(early, self._like_last[tracks] * (self.gap + 1 - self._slots))
        if self._stock:
            # The plan counts a track under one artist, so a guest may still come too soon.
            too_soon = early > self.gap - self._stock.planned_gap
            return early + (self._stock.spoils(tracks) | too_soon) * (self.gap + 1)
        return early

    def early(self, track: int) -> int:
        """By how many places the track would come too soon."""
        return max(int(self._free_from[track]) - self._step, 0)

    def record(self, track: int) -> None:
        if early := self.early(track):
            self._relaxed += 1
            self._least_gap = min(self._least_gap, self.gap - early)
        self._pass(track)

    def notes(self) -> list[str]:
        if not self._relaxed:
            return []
        return [
            f"{self.kind.capitalize()} spacing was relaxed from {self.gap} to as little as "
            f"{self._least_gap} for {counted(self._relaxed, 'track')}: "
            f"too few {self.kind}s are left to choose from."
        ]

    def _pass(self, track: int) -> None:
        self._step += 1
        for label in self.labels.of_track[track]:
            self._free_from[self.labels.tracks[label]] = self._step + self.gap
        if self._stock:
            self._stock.record(track)
