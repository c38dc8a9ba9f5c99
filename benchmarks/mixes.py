"""Delivered mixes on spotify_songs.csv: what they recall, and what each slider does."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from public_data import PATHS, load, parser_of
from tables import estimates, table

from tunehelm import Engine
from tunehelm.catalog.dataset import Dataset
from tunehelm.evaluation import Entrant, Plan, Split, evaluate
from tunehelm.evaluation.plan import Holdout
from tunehelm.measures.splits import draw_cases
from tunehelm.model.sound_space import sound_directions

PLAYLISTS, SHORTEST, PREFIX = 150, 20, 10
FULL = [{}, {"smooth": 1}, {"popular": 1}, {"recent": 1}]
OTHERS = [
    {"smooth": 0.5},
    *({name: travel} for name in ("popular", "recent") for travel in (0.5, -0.5, -1)),
    {"smooth": 1, "popular": 1, "recent": 1},
]
RECALLS = [
    (section, name)
    for section in ("mix", "continuation")
    for name in ("recall", "warm_recall", "cold_recall")
]


class Judge:
    """Measures mixes against the playlists' genres, which no model sees."""

    def __init__(self, data: Dataset, songs: Path) -> None:
        self._catalog, self._sounds = data.catalog, sound_directions(data)
        self._genre_of: dict[str, str] = {}
        self._tracks_of: dict[str, set[str]] = defaultdict(set)
        with songs.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                self._genre_of.setdefault(row["playlist_id"], row["playlist_genre"])
                self._tracks_of[row["playlist_genre"]].add(row["track_id"])

    def in_genre(self, playlist: str, ids: list[str]) -> float:
        return float(np.mean([id in self._tracks_of[self._genre_of[playlist]] for id in ids]))

    def steering(self, engine: Engine, seeds: dict[str, list[str]], steers: list[dict]) -> str:
        rows = []
        for steer in steers:
            mixes = _mixes(engine, seeds, length=10, steer=steer)
            means = np.mean([self._of_mix(key, seeds[key][-1], mixes[key]) for key in seeds], 0)
            delivered = [id for ids in mixes.values() for id in ids]
            label = " ".join(f"`--{name} {travel}`" for name, travel in steer.items()) or "none"
            cells = "{:.3f}|{:.1f}|{:.1f}|{:.3f}".format(*means).split("|")
            rows.append([label, *cells, f"{len(set(delivered)) / len(delivered):.2f}"])
        return table(["Steering", "Cosine", "Popularity", "Year", "In genre", "Distinct"], rows)

    def drift(self, engine: Engine, seeds: dict[str, list[str]]) -> str:
        mixes = _mixes(engine, seeds, length=100)
        first, last = (
            np.mean([self.in_genre(key, ids[part]) for key, ids in mixes.items()])
            for part in (slice(20), slice(-20, None))
        )
        return f"In genre, of 100 unsteered tracks: first 20 {first:.3f}, last 20 {last:.3f}."

    def _of_mix(self, playlist: str, last_seed: str, ids: list[str]) -> list[float]:
        rows = np.array([self._catalog.ids.find(id) for id in [last_seed, *ids]])
        return [
            (self._sounds[rows[:-1]] * self._sounds[rows[1:]]).sum(1).mean(),
            self._catalog.number("popularity")[rows[1:]].mean(),
            self._catalog.number("year")[rows[1:]].mean(),
            self.in_genre(playlist, ids),
        ]


def _mixes(engine: Engine, seeds: dict[str, list[str]], **fields) -> dict[str, list[str]]:
    return {
        key: [pick.id for pick in engine.mix(ids, seed=number, **fields).tracks]
        for number, (key, ids) in enumerate(seeds.items())
    }


def tested_playlists(data: Dataset) -> np.ndarray:
    """Not every fourth in the order of their ids: the engine's constants were chosen on those."""
    by_id = np.argsort(list(data.sequences.ids))
    rows = np.delete(by_id, slice(None, None, 4))
    rows = rows[data.sequences.tracks.lengths[rows] >= SHORTEST]
    return np.sort(np.random.default_rng(0).choice(rows, PLAYLISTS, replace=False))


def recall(split: Split, engine: Engine) -> Iterator[str]:
    entrants = [Entrant(engine.method, label="default"), "same-artist", "knn", "popular"]
    plan = Plan(continuations=PLAYLISTS, prefix=PREFIX, tune=16, tune_for="mix")
    results = evaluate(split, entrants, plan).results
    yield "Recall of delivered mixes, then of each method's best tracks with no rules or sampling"
    yield estimates("Method", {name: r.figures for name, r in results.items()}, RECALLS)
    behind = {name: r.differences["default"] for name, r in results.items() if name != "default"}
    yield estimates("Minus the default", behind, RECALLS, signed=True)


def run(data_folder: Path) -> Iterator[str]:
    data = load(data_folder, "spotify_songs")
    judge, sequences = Judge(data, data_folder / PATHS["spotify_songs"]), data.sequences
    tested = tested_playlists(data)
    whole = {sequences.ids[r]: [data.catalog.ids[t] for t in sequences.tracks[r]] for r in tested}
    openings = {key: ids[:PREFIX] for key, ids in whole.items()}

    held = np.isin(sequences.tracks.owners, tested)
    split = Split(data, Holdout(), held, draw_cases(sequences, held, 500, np.random.default_rng(0)))
    unseen, stored = Engine.fit(split.train), Engine.fit(data)
    yield from recall(split, unseen)
    for title, engine, seeds, steers in [
        ("The first ten tracks of a held-out playlist", unseen, openings, FULL + OTHERS),
        ("The whole of a stored playlist", stored, whole, FULL),
        ("The first ten tracks of a stored playlist", stored, openings, FULL),
    ]:
        yield from (title, judge.steering(engine, seeds, steers), judge.drift(engine, seeds))


if __name__ == "__main__":
    for block in run(parser_of(__doc__).parse_args().data_folder):
        print(block, end="\n\n", flush=True)
