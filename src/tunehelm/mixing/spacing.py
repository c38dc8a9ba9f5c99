"""Keep the tracks of one artist, or of one album, apart."""

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.tracks import Labels
from tunehelm.mixing.filters import counted
from tunehelm.mixing.stock import Stock


class Spacing:
    """The rule that `gap` other tracks lie between two that share a label."""

    def __init__(
        self, kind: str, labels: Labels, gap: int, played: Ints, stock: Stock | None
    ) -> None:
        self._kind, self._labels, self._gap, self._stock = kind, labels, gap, stock
        self._step = 0
        # The step of the mix from which each track keeps the gap.
        self._free_from = np.zeros(len(labels.of_track), np.int32)
        self._relaxed: list[int] = []
        for track in played[-gap:]:
            self._pass(track)

    def plan(self, slots: int) -> None:
        """Look ahead over the `slots` tracks that the mix still needs."""
        if self._stock:
            self._stock.plan(slots)

    def strain(self, tracks: Ints) -> Ints:
        """0 for a track that keeps the gap, now and later; higher the more it gives up."""
        early = np.maximum(self._free_from[tracks] - self._step, 0)
        if self._stock:
            # The plan counts a track under one artist, so a guest may still come too soon.
            too_soon = early > self._gap - self._stock.planned_gap
            return early + (self._stock.spoils(tracks) | too_soon) * (self._gap + 1)
        return early

    def record(self, track: int) -> None:
        if (early := int(self._free_from[track]) - self._step) > 0:
            self._relaxed.append(self._gap - early)
        self._pass(track)

    def notes(self) -> list[str]:
        if not self._relaxed:
            return []
        return [
            f"{self._kind.capitalize()} spacing was relaxed from {self._gap} to as little as "
            f"{min(self._relaxed)} for {counted(len(self._relaxed), 'track')}: "
            f"too few {self._kind}s are left to choose from."
        ]

    def _pass(self, track: int) -> None:
        self._step += 1
        for label in self._labels.of_track[track]:
            self._free_from[self._labels.tracks[label]] = self._step + self._gap
        if self._stock:
            self._stock.record(track)
