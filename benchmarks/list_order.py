"""How much of the default engine's accuracy comes from the order in which playlists are stored."""

from dataclasses import replace

import numpy as np
from public_data import load, parser_of
from tables import estimates

from tunehelm import Engine
from tunehelm.catalog.dataset import Sequences
from tunehelm.evaluation import Entrant, Plan, Split, evaluate

MEASURES = [(of, name) for of in ("repeats", "no_repeats") for name in ("hr@10", "ndcg@10")]


def shuffled(split: Split) -> Split:
    """The same training lists and the same cases."""
    lists = split.data.sequences.tracks
    order = np.random.default_rng(0).permutation(len(lists))
    data = replace(split.data, sequences=Sequences.playlists(list(lists.take(order))))
    entries = lists.locate(order)[0]
    cases = np.flatnonzero(np.isin(entries, split.cases))
    return Split(data, split.holdout, split.held[entries], cases)


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("name", choices=["yes_small", "yes_complete"])
    options = parser.parse_args()
    split = shuffled(Split.of(load(options.data_folder, options.name), cases=4000))
    entrant = Entrant(Engine.fit(split.train).method, label="default, lists shuffled")
    results = evaluate(split, [entrant], Plan(continuations=0)).results
    print(estimates("Method", {name: it.figures for name, it in results.items()}, MEASURES))


if __name__ == "__main__":
    main()
