"""Time and memory of each command, Python call and HTTP route, as the library grows. For Linux.

python benchmarks/timings.py FOLDER [--sizes TRACKS...] [--parts NAME...] [--method NAME]

FOLDER keeps each size's simulated tables, home and results, so a part can be run again alone.
"""

import argparse
import json
import math
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from pkgutil import resolve_name

from costs import Cost
from tables import table
from timings_bench import Bench

# In the order in which they run. Each has a process of its own, so that peaks stay apart.
PARTS = {
    "tables": "timings_commands:simulate",
    "import": "timings_commands:importing",
    "train": "timings_commands:training",
    "queries": "timings_commands:queries",
    "calls": "timings_calls:calls",
    "keeping": "timings_commands:keeping",
    "changes": "timings_commands:changes",
    "routes": "timings_routes:routes",
}


def run_part(part: str, bench: Bench) -> None:
    costs = {}
    for name, cost in resolve_name(PARTS[part])(bench):
        costs[name] = cost
        print(f"{bench.size:,} tracks: {name}: {cost}", file=sys.stderr, flush=True)
    (bench.folder / f"{part}.json").write_text(json.dumps(costs), encoding="utf-8")


def results(bench: Bench) -> dict[str, Cost]:
    paths = filter(Path.exists, (bench.folder / f"{part}.json" for part in PARTS))
    return {name: Cost(*it) for path in paths for name, it in json.loads(path.read_bytes()).items()}


def report(benches: list[Bench]) -> str:
    """Growth is between the two largest sizes, as the power law through them gives it."""
    by_size = {bench.size: results(bench) for bench in benches}
    names = dict.fromkeys(name for costs in by_size.values() for name in costs)
    rows = []
    for name in names:
        costs = {size: it[name] for size, it in by_size.items() if name in it}
        cells = [str(costs.get(size, "")) for size in by_size]
        rows.append([name, *cells, _growth(costs)])
    sizes = [f"{size:,} tracks" for size in by_size]
    return table(["Wall time, CPU time, peak memory", *sizes, "For 10× the data"], rows)


def _growth(costs: dict[int, Cost]) -> str:
    if len(costs) < 2:
        return ""
    (few, before), (many, after) = list(costs.items())[-2:]
    power = 1 / math.log10(many / few)
    time, memory = after.wall / before.wall, after.megabytes / before.megabytes
    return f"{time**power:.1f}× time, {memory**power:.1f}× memory"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 75_000, 1_000_000])
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS, help="none: only print")
    parser.add_argument("--method", default="default")
    options = parser.parse_args()
    folder = options.folder.absolute()
    benches = [Bench(folder / str(size), size, options.method) for size in sorted(options.sizes)]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for bench in benches:
            for part in filter(options.parts.__contains__, PARTS):
                pool.submit(run_part, part, bench).result()
    print(report(benches))


if __name__ == "__main__":
    main()
