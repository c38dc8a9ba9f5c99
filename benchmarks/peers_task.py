"""A saved split as the outside libraries see it, and their rankings of its cases."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from peers_common import CUTOFF, query_ms, validated

BATCH = 128

Scorer = Callable[[list[np.ndarray]], np.ndarray]  # histories, to (histories, tracks) scores


class Task:
    """Tracks are numbered among those with `fewest_plays` in training. Others are left out."""

    def __init__(self, folder: Path, fewest_plays: int) -> None:
        playlists = [line["tracks"] for line in _lines(folder / "train.jsonl")]
        plays = Counter(track for playlist in playlists for track in playlist)
        self.tracks = [
            track
            for track in _lines(folder / "tracks.jsonl")
            if track["ranked"] and plays[track["id"]] >= fewest_plays
        ]
        self._rows = {track["id"]: row for row, track in enumerate(self.tracks)}
        self._plays = np.array([plays[track] for track in self._rows], np.float32)
        self.playlists = [self._known(playlist) for playlist in playlists]
        self.ask(folder)

    def ask(self, folder: Path) -> None:
        """Take the cases of a split, which need not be the one that was trained on."""
        self._folder = folder
        self._seeds = [case["seeds"] for case in _lines(folder / "cases.jsonl")]
        self.histories = [self._known(seeds) for seeds in self._seeds]

    def windows(self, length: int, stride: int) -> list[np.ndarray]:
        """The training playlists, cut into pieces of two to `length` tracks."""
        return [
            playlist[start : start + length]
            for playlist in self.playlists
            for start in range(0, len(playlist) - 1, stride)
        ]

    def validate(self, scorer: Scorer) -> dict[str, Any]:
        held = _lines(self._folder / "test.jsonl")
        targets = [part["tracks"][place] for part in held for place in part["cases"]]
        cases = zip(targets, self._seeds, self._leaders(scorer), strict=True)
        gains = [
            (_gain(target, best), np.nan if target in seeds else _gain(target, unheard))
            for target, seeds, (best, unheard) in cases
        ]
        return validated(*np.array(gains).T)

    def predict(self, scorer: Scorer, path: Path) -> None:
        """Write rankings that hold the best tracks both with and without the history."""
        lines = (json.dumps({"tracks": best + unheard}) for best, unheard in self._leaders(scorer))
        path.write_text("\n".join(lines))

    def query_ms(self, scorer: Scorer) -> float:
        return query_ms(lambda history: scorer([history]), self.histories)

    def _known(self, tracks: list[str]) -> np.ndarray:
        return np.array([self._rows[track] for track in tracks if track in self._rows], int)

    def _leaders(self, scorer: Scorer) -> list[tuple[list[str], list[str]]]:
        """For each case, the best tracks, and the best that are not in its history."""
        order = np.argsort([len(history) for history in self.histories], kind="stable")
        tie_break, leaders = 1e-12 * self._plays, {}
        for cases in np.split(order, range(BATCH, len(order), BATCH)):
            histories = [self.histories[case] for case in cases]
            for case, history, scores in zip(cases, histories, scorer(histories), strict=True):
                scores = scores + tie_break if len(history) else self._plays.copy()
                best = self._best(scores)
                scores[history] = -np.inf
                leaders[case] = best, self._best(scores)
        return [leaders[case] for case in range(len(order))]

    def _best(self, scores: np.ndarray) -> list[str]:
        rows = np.argpartition(-scores, CUTOFF)[:CUTOFF]
        return [self.tracks[row]["id"] for row in rows[np.argsort(-scores[rows])]]


def _gain(target: str, ranking: list[str]) -> float:
    return 1 / np.log2(ranking.index(target) + 2) if target in ranking else 0.0


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)
