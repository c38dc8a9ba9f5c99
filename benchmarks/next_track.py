"""Next-track accuracy of the default engine beside tuned baselines, and the time of that fit."""

import resource
import time

from public_data import load, parser_of
from tables import estimates, table

from tunehelm import Engine
from tunehelm.evaluation import Entrant, Plan, Split, evaluate

MEASURES = [(of, name) for of in ("repeats", "no_repeats") for name in ("hr@10", "ndcg@10")]
NDCG = MEASURES[1::2]


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("name", choices=["yes_small", "yes_complete"])
    parser.add_argument("--trials", type=int, default=16, help="for tuning each baseline")
    options = parser.parse_args()
    split = Split.of(load(options.data_folder, options.name), cases=4000)

    start = time.perf_counter()
    default = Entrant(Engine.fit(split.train).method, label="default")
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024  # KiB on Linux
    print(f"Trained in {time.perf_counter() - start:.0f} s, within {peak_mb:,} MB.", flush=True)

    # Each baseline is tuned on validation data, once for each of the two ways of scoring.
    for section, measure in NDCG:
        plan = Plan(continuations=0, tune=options.trials, tune_for=section, against=("rules",))
        results = evaluate(split, [default, "rules", "knn", "markov", "popular"], plan).results
        figures = {name: result.figures for name, result in results.items()}
        print("", estimates("Method", figures, [m for m in MEASURES if m[0] == section]), sep="\n")
        ours = figures["default"][section][measure].mean
        ratios = [
            [
                name,
                f"{ours / figures[name][section][measure].mean:.2f}",
                str(results[name].settings),
            ]
            for name in ("rules", "knn")
        ]
        print("", table(["Baseline", "Default's nDCG@10 over it", "Settings"], ratios), sep="\n")


if __name__ == "__main__":
    main()
