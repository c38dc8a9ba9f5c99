"""Does a Ray cluster of two worker nodes on loopback give what one process gives, and does it
finish when a node is killed? The library is the demo's, and is simulated.

    pip install -e ".[ray]"
    python benchmarks/cluster.py
"""

import argparse
import sys
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tables import table

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from ray_cluster import loopback_cluster

from tunehelm import Library, MixRequest
from tunehelm.evaluation import Plan
from tunehelm.progress import silent
from tunehelm.services.demo_library import write_library
from tunehelm.services.home import Home

METHODS = ["default", "rules", "knn", "wmf", "markov", "popular"]
TIMINGS = {"results": {"__all__": {"train_seconds", "query_ms"}}}


class Jobs:
    """Each takes a cluster's address or None, and `midway`, which it calls as results arrive."""

    def __init__(self, folder, mixes):
        self._folder, self._numbers = folder, count()
        self._paths = write_library(folder, np.random.default_rng(0), silent)
        with Library.open(self._new_home()) as library:
            library.analyze()
            self._home, ids = library.home, list(library.train().method.data.catalog.ids)
        self._requests = [
            {"seeds": [ids[n % len(ids)]], "seed": n, "steer": {"smooth": n % 3 / 2}}
            for n in range(mixes)
        ]

    def analysis(self, ray, midway):
        with Library.open(self._new_home()) as library:
            workers = None if ray else 1
            library.analyze(ray=ray, workers=workers, watch=lambda now: now.done and midway())
        found = "SELECT mention_id, record, digest, fault FROM analyses ORDER BY 1"
        return Home(library.home).store().fetch(found)

    def batch(self, ray, midway):
        mixes = []
        with Library.open(self._home) as library:
            for mix in library.batch(self._requests, MixRequest(now="2025-06-01T18:00"), ray=ray):
                mixes.append(mix.model_dump())
                midway()
        return mixes

    def sweep(self, ray, midway):
        plan = Plan(seeds=(0, 1), tune=2, continuations=20)
        with Library.open(self._home, progress=lambda stage, done: midway()) as library:
            report = library.evaluate(METHODS, plan=plan, ray=ray)
        assert not report.failures, report.failures
        return list(report.model_dump(exclude=TIMINGS)["results"].items())

    def _new_home(self):
        with Library.open(self._folder / f"home{next(self._numbers)}") as library:
            library.import_path(*self._paths)
        return library.home


def timed(job, ray=None, midway=lambda: None):
    started = time.monotonic()
    return job(ray, midway), f"{time.monotonic() - started:.1f}"


def compared(name, job, cluster):
    expected, alone = timed(job)
    whole, together = timed(job, cluster.address)
    doomed = [next(iter(cluster.worker_nodes))]

    def kill_once():
        if doomed:
            cluster.remove_node(doomed.pop(), allow_graceful=False)

    maimed, after_kill = timed(job, cluster.address, kill_once)
    assert not doomed
    cluster.add_node(num_cpus=1)
    same = [str(sum(a == b for a, b in zip(expected, it, strict=True))) for it in (whole, maimed)]
    return [name, str(len(expected)), *same, alone, together, after_kill]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mixes", type=int, default=400)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        jobs = Jobs(Path(folder), options.mixes)
        named = {"Tracks analysed": jobs.analysis, "Mixes": jobs.batch, "Methods": jobs.sweep}
        with loopback_cluster(0, 1, 1) as cluster:
            rows = [compared(name, job, cluster) for name, job in named.items()]
    same = ["The same on two nodes", "And with one killed"]
    print(table(["", "Number", *same, "One process, s", "Two nodes, s", "One killed, s"], rows))


if __name__ == "__main__":
    main()
