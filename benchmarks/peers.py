"""The default engine beside RecTools, `implicit` and our tuned baselines, on one core of Linux."""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

import numpy as np
from peers_common import Outcome
from peers_ours import splits
from peers_settings import CONTESTS
from peers_tables import Standings
from public_data import parser_of

from tunehelm.evaluation import Split
from tunehelm.evaluation.split_files import load_split, save_split

# RecTools brings `implicit` 0.7.3, as the package pm-implicit.
REQUIREMENTS = "rectools[torch]==0.19.0", "pm-implicit==0.7.3", "torch==2.13.0"
OURS = "default", "rules", "knn", "same-artist"
NETWORKS = "sasrec", "esasrec"
ENTRANTS = *OURS, *NETWORKS, "als", "bm25"
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Otherwise glibc hands each batch's logits back to the kernel, and pays to map them again.
KEPT_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**32)}


def parse() -> argparse.Namespace:
    parser = parser_of(__doc__)
    parser.add_argument("names", nargs="*", help=f"data sets, of {', '.join(CONTESTS)}")
    parser.add_argument(
        "--cache", type=Path, default=Path(".peers_cache"), help="keeps results and checkpoints"
    )
    parser.add_argument("--env", type=Path, help="an environment that already has the peers")
    parser.add_argument(
        "--run",
        nargs="*",
        choices=ENTRANTS,
        help="run these alone, even if they have results; otherwise all that have none",
    )
    parser.add_argument(
        "--budget", type=float, default=1.0, help="multiplies the networks' CPU budgets"
    )
    options = parser.parse_intermixed_args()
    if unknown := set(options.names) - set(CONTESTS):
        parser.error(f"there is no data set named {min(unknown)}")
    return options


def peers_python(options: argparse.Namespace) -> Path:
    environment = options.env or options.cache / "env"
    python, installed = environment / "bin" / "python", environment / "installed"
    if not options.env and not installed.exists():
        venv.create(environment, with_pip=True)
        subprocess.run(
            [python, "-m", "pip", "install", *REQUIREMENTS], stdout=sys.stderr, check=True
        )
        installed.touch()
    return python


def keep(split: Split, folder: Path) -> None:
    """Save the split, or make sure that it is the one that the cached results are for."""
    if not folder.exists():
        save_split(split, folder)
    elif not np.array_equal(load_split(folder, split.data).targets, split.targets):
        sys.exit(f"{folder} holds another split. Delete {folder.parent}, or name another --cache.")


def wanted(folder: Path, named: list[str] | None) -> bool:
    return Outcome.load(folder) is None if named is None else folder.name in named


def run(folder: Path, options: argparse.Namespace) -> None:
    """Run the entrant that the folder is named for, in a process of its own."""
    print(f"Running {folder.name} on {folder.parent.name}.", file=sys.stderr, flush=True)
    folder.mkdir(exist_ok=True)
    here, variables = Path(__file__).parent, os.environ | ONE_THREAD
    if folder.name in OURS:
        command = [sys.executable, here / "peers_ours.py", folder, options.data_folder]
    elif folder.name in NETWORKS:
        command = [peers_python(options), here / "peers_rectools.py", folder, str(options.budget)]
        variables |= KEPT_MEMORY
    else:
        command = [peers_python(options), here / "peers_implicit.py", folder]
    subprocess.run(command, env=variables, check=True)


def main() -> None:
    options = parse()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # JAX has no limit on its threads
    for name in options.names or CONTESTS:
        parts = splits(options.data_folder, name)
        for part, split in parts.items():
            keep(split, options.cache / name / part)
        folders = [options.cache / name / entrant for entrant in ENTRANTS]
        for folder in folders:
            if wanted(folder, options.run):
                run(folder, options)
        test = parts["test"]
        title = f"### `{name}`: {len(test.data.catalog.known):,} tracks, {len(test.cases):,} cases"
        print(title, *Standings(test, folders).blocks(), sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
