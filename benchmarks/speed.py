"""Wall time, CPU time and peak memory of the main commands on real data, in a new home.

python benchmarks/speed.py PATH...
"""

import json
import os
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from costs import Cost, median_of, run, warm
from tables import table

from tunehelm import Library

COLD_MIXES, BATCH_LINES, PATIENCE_SECONDS = 9, 1000, 30


def measure(home: Path, paths: list[str]) -> dict[str, Cost]:
    costs = {"`import`": run(home, "import", *paths)[0], "`train`": run(home, "train")[0]}
    known = [it["id"] for it in json.loads(run(home, "next", "--top", 5000, "--json")[1])["tracks"]]
    cold = median_of(COLD_MIXES, lambda: run(home, "mix", *random.sample(known, 3))[0])
    costs[f"`mix`, the median of {COLD_MIXES}"] = cold
    lines = "\n".join(json.dumps({"seeds": random.sample(known, 30)}) for _ in range(BATCH_LINES))
    costs[f"`next --batch` of {BATCH_LINES:,}"], _ = run(home, "next", "--batch", "-", typed=lines)
    with Library.open(home) as library:
        for count in (3, 30):
            costs[f"`Library.mix` of {count} seeds, 95th percentile"] = warm(
                lambda count=count: library.mix(random.sample(known, count)),
                os.getpid(),
                PATIENCE_SECONDS,
            )
    return costs


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        rows = [[name, str(it)] for name, it in measure(Path(scratch), sys.argv[1:]).items()]
    print(table(["", "Wall time, CPU time, peak memory"], rows))
