"""How well tracks that nobody has played are ranked, with sound and with tags alone.

    python benchmarks/unplayed.py --clips FOLDER    # real clips, simulated listeners
    python benchmarks/unplayed.py --planted         # factors planted in synthesised audio
    python benchmarks/unplayed.py --scale           # time and memory, on 60,000 simulated tracks

`--clips` has a tracks.csv with `file` and `package` columns.
Settings were chosen on seeds from 100.
"""

import argparse
import csv
import resource
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from tables import table

from tunehelm.audio.hearing import hear
from tunehelm.catalog.sounds import RECORD
from tunehelm.methods import method_class
from tunehelm.mixing.method import Context, Fitting

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from planted import library, planted, recovered, sessions_of, with_sounds

WITHHELD = 0.25
SMALLEST_FAVOURITE = 10  # clips in a package
FANS = 3  # listeners for each package
LOYALTY = 0.85  # the share of a listener's plays that are from their package
HISTORY, QUERIES = 5, 10  # tracks in a query, and queries for each package
LISTENS = {"no policy": 3000, "policy": 25_000}
SEEDS = {"no policy": 3, "policy": 2}
RUNS = [
    ("default", "no policy", ("none", "off", "ridge", "cnn", "tested", "late")),
    ("default", "policy", ("none", "ridge", "cnn", "late")),
    ("phrr", "no policy", ("none", "ridge", "cnn", "unplayed", "late")),
]
WAYS = {
    "none": "Tags alone",
    "off": "Descriptors, with no predicted factors",
    "ridge": "Ridge",
    "cnn": "CNN",
    "unplayed": "CNN, for unplayed tracks only",
    "tested": "Default settings",
    "late": "Default settings, analysed after training",
}


def read_clips(folder):
    with (folder / "tracks.csv").open(encoding="utf-8") as file:
        clips = list(csv.DictReader(file))
    records = np.frombuffer(b"".join(hear(folder / it["file"]).record for it in clips), RECORD)
    return records, np.unique([it["package"] for it in clips], return_inverse=True)[1]


class World:
    """The clips in a random order and under random tags, so only sound tells their packages."""

    def __init__(self, records, packages, listens, seed):
        self.rng = rng = np.random.default_rng(seed)
        order = rng.permutation(len(records))
        self.records, self.packages = records[order], packages[order]
        self.withheld = rng.random(len(order)) < WITHHELD
        favourites = np.flatnonzero(np.bincount(packages) >= SMALLEST_FAVOURITE)
        own = self.packages == favourites[:, None]
        appeal = rng.lognormal(0, 0.7, len(order)) * ~self.withheld
        tastes = self._tastes(own, appeal)
        self.data = library(len(order), sessions_of(np.tile(tastes, (FANS, 1)), listens, rng), rng)
        self.queries = [
            (package, rng.choice(len(order), HISTORY + 1, replace=False, p=taste))
            for package, taste in zip(own, tastes, strict=True)
            if (package & self.withheld).any()
            for _ in range(QUERIES)
        ]

    @staticmethod
    def _tastes(own, appeal):
        inside, outside = (it / it.sum(1, keepdims=True) for it in (own * appeal, ~own * appeal))
        return LOYALTY * inside + (1 - LOYALTY) * outside

    def fit(self, name, way, seed):
        kind, whole = method_class(name), with_sounds(self.data, self.records)
        if way == "late":
            early = with_sounds(self.data, self.records, ~self.withheld)
            return kind.fit(early, Fitting(seed)).laid_over(whole, Fitting(seed))
        if way == "none":
            return kind.fit(self.data, Fitting(seed))
        setting = "predicts" if way == "unplayed" else "sound"
        return kind.fit(whole, Fitting(seed, settings={setting: way}))

    def measures(self, method):
        """The means over queries of what `HEADER` names. The whole catalogue is ranked."""
        rows = []
        for own, (*history, following) in self.queries:
            tracks = np.setdiff1d(np.arange(len(own)), history)
            scores = method.scores(method.start(Context(np.array(history))), tracks)
            ranked = tracks[np.lexsort((self.rng.random(len(tracks)), -scores))]
            wanted = own[ranked[self.withheld[ranked]]]
            auc = np.cumsum(wanted)[~wanted].mean() / wanted.sum()
            rank = np.flatnonzero((own & self.withheld)[ranked]).mean() + 1
            rows.append([auc, wanted[: wanted.sum()].mean(), rank, following in ranked[:10]])
        return np.mean(rows, 0)


HEADER = ["Method", "Sound", "AUC", "R-precision", "Mean rank", "HR@10 of played tracks"]


def on_clips(records, packages, first_seed):
    rows, chosen = [], []
    for name, route, ways in RUNS:
        seeds = range(first_seed, first_seed + SEEDS[route])
        worlds = {seed: World(records, packages, LISTENS[route], seed) for seed in seeds}
        for way in ways:
            figures = []
            for seed, world in worlds.items():
                method = world.fit(name, way, seed)
                figures.append(world.measures(method))
                if name == "default":
                    assert (method.taste.policy is None) == (route == "no policy")
                    chosen += method.findings() if way == "tested" else []
            means, errors = np.mean(figures, 0), np.std(figures, 0, ddof=1) / len(seeds) ** 0.5
            cells = [
                f"{mean:.{digits}f} ± {error:.{digits}f}"
                for mean, error, digits in zip(means, errors, (2, 2, 0, 2), strict=True)
            ]
            rows.append([f"`{name}`" + f", {route}" * (name == "default"), WAYS[way], *cells])
    print(table(HEADER, rows), *chosen, sep="\n")


def on_planted(count=700):
    data, factors, withheld = planted(count, listens=15_000, seed=0)
    rows = []
    for way in "cnn", "ridge":
        method = method_class("phrr").fit(data, Fitting(settings={"sound": way}))
        shares = recovered(method.factors.vectors(data), factors, withheld)
        rows.append([WAYS[way], *(f"{share:.2f}" for share in shares)])
    print(table(["R² on unplayed tracks", "Brightness", "Tremolo depth", "Tremolo rate"], rows))
    print(*method_class("default").fit(data, Fitting()).findings())


def at_scale(sound, tracks=60_000, listens=300_000, styles=40):
    """Random frames about a mean for each style. Only the CNN is left anything to find."""
    rng = np.random.default_rng(0)
    style, records = rng.integers(styles, size=tracks), np.zeros(tracks, RECORD)
    records["body"] = rng.standard_normal(records["body"].shape, np.float32)
    records["frames"] = rng.integers(-9, 10, records["frames"].shape, np.int8)
    records["frames"] += rng.integers(-5, 6, (styles, 12, 1), np.int8)[style]
    tastes = (style == np.arange(styles)[:, None]) * rng.lognormal(0, 1.5, tracks)
    sessions = sessions_of(tastes / tastes.sum(1, keepdims=True), listens, rng)
    data = with_sounds(library(tracks, sessions, rng), records)
    del records, tastes, sessions
    started = time.process_time()
    method = method_class("default").fit(data, Fitting(settings={"sound": sound}))
    fitted = time.process_time()
    method.laid_over(replace(data, sounds=None), Fitting()).laid_over(data, Fitting())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"sound={sound}: trained in {fitted - started:.0f} CPU s, with a peak of {peak:.0f} MB.")
    print(
        f"Two overlays, one with every track newly analysed: {time.process_time() - fitted:.1f} s"
    )
    print(*method.findings())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clips", type=Path)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--planted", action="store_true")
    parser.add_argument("--scale", nargs="?", const="tested", help="a value of the setting sound")
    arguments = parser.parse_args()
    if arguments.clips:
        on_clips(*read_clips(arguments.clips), arguments.first_seed)
    if arguments.planted:
        on_planted()
    if arguments.scale:
        at_scale(arguments.scale)
