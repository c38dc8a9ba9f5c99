"""Rebuild Tables 2 and 3 of Sakurai 2022, test its claims, and print it all as Markdown.

OPENBLAS_NUM_THREADS=1 python benchmarks/sakurai.py DATA_FOLDER
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from public_data import load, parser_of
from tables import Measure, estimates, notes, table

from tunehelm.catalog.dataset import Dataset
from tunehelm.evaluation import Entrant, Plan, Report, Split, evaluate, wording
from tunehelm.methods.gru import Gru
from tunehelm.methods.kgrl import WEIGHTS, Kgrl
from tunehelm.mixing.method import Fitting
from tunehelm.model.graph_policy import GraphPolicy

SEEDS, CUTOFFS = (0, 1, 2), (1, 5, 10)
SPOTIFY_CASES, SPOTIFY_LISTS, RADIO_CASES = 1500, 50, 4000

ACCURACY, AMONG_100 = ("no_repeats", "ndcg@10"), ("sampled", "ndcg@10")
OWN_MEASURES = {
    "pm-a": ("continuation", "smoothness"),
    "pm-p": ("continuation", "popularity"),
    "pm-n": ("continuation", "year"),
}
SEVEN = [name for name in WEIGHTS if name != "taste"]


@dataclass(frozen=True)
class SharedStart(Kgrl):
    """`kgrl`, with each network pre-trained once for all the runs of REINFORCE that use it."""

    starts: ClassVar[dict[tuple[object, ...], GraphPolicy]] = {}

    @classmethod
    def starting_policy(cls, data: Dataset, fitting: Fitting) -> GraphPolicy:
        chosen = cls.chosen(fitting)
        design = [chosen[name] for name in ("form", "pretrain", "graph", "induction")]
        key = len(data.catalog), fitting.seed, *design
        if key not in cls.starts:
            cls.starts[key] = super().starting_policy(data, fitting)
        return cls.starts[key]


@dataclass(frozen=True)
class Unrewarded(Gru):
    """`kgrl` before REINFORCE. With no graph, that is `gru`."""

    settings = Kgrl.settings

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        return cls(data, SharedStart.starting_policy(data, fitting))


class Claim(NamedTuple):
    """That one entrant is above another."""

    words: str
    above: str
    below: str
    measure: Measure = ACCURACY


def kgrl(label: str, **settings: object) -> Entrant:
    return Entrant(SharedStart, settings, label)


ON_BOTH = [
    kgrl("kgrl"),
    kgrl("kgrl, no graph", graph=False),
    kgrl("kgrl, no induction", induction=False),
    Entrant(Unrewarded, label="kgrl, no REINFORCE"),
    Entrant(Unrewarded, {"graph": False}, "gru"),
    Entrant("pgpr"),
    Entrant("same-artist"),
]
CLAIMS = [
    Claim("kgrl beats the GRU", "kgrl", "gru"),
    Claim("kgrl beats PGPR", "kgrl", "pgpr"),
    Claim("The graph helps", "kgrl", "kgrl, no graph"),
    Claim("The induction network helps", "kgrl", "kgrl, no induction"),
    Claim("REINFORCE helps prediction", "kgrl", "kgrl, no REINFORCE"),
]


def run(data_folder: Path) -> Iterator[str]:
    """The blocks of a Markdown page."""
    yield from _on_spotify(load(data_folder, "spotify_songs"))
    yield from _on_radio(load(data_folder, "yes_small"))


def _on_spotify(data: Dataset) -> Iterator[str]:
    entrants = [
        *(kgrl(name, weights=name) for name in SEVEN),
        kgrl("pm-all, paper's form", weights="pm-all", form="paper"),
        kgrl("pm-all, as published", weights="pm-all", form="paper", pretrain=False, discount=0.9),
        *ON_BOTH,
        Entrant("acoustic-walk"),
        Entrant("pgpr-acoustic"),
    ]
    claims = [
        *CLAIMS,
        Claim("kgrl beats the acoustic walk", "kgrl", "acoustic-walk"),
        Claim("kgrl beats acoustic PGPR", "kgrl", "pgpr-acoustic"),
        Claim("kgrl beats the GRU among 100 negatives", "kgrl", "gru", AMONG_100),
        *(Claim("This setting beats the GRU", name, "gru") for name in SEVEN),
        Claim("The paper's form beats the GRU", "pm-all, paper's form", "gru"),
        Claim("With no pre-training it beats the GRU", "pm-all, as published", "gru"),
        *(Claim("A weight moves its measure", n, "kgrl", own) for n, own in OWN_MEASURES.items()),
        Claim("The walk is smoother still", "acoustic-walk", "pm-a", OWN_MEASURES["pm-a"]),
    ]
    split = Split.of(data, by="position", cases=SPOTIFY_CASES)
    report = evaluate(split, entrants, _plan(SPOTIFY_LISTS, claims))
    yield from _table_2("spotify_songs.csv", report)
    yield "### Table 3: continuations of 10 tracks"
    yield _figures(report, [*OWN_MEASURES.values(), ("continuation", "artist_variety")])
    yield from _verdicts(report, claims)


def _on_radio(data: Dataset) -> Iterator[str]:
    report = evaluate(Split.of(data, by="position", cases=RADIO_CASES), ON_BOTH, _plan(0, CLAIMS))
    yield from _table_2("yes_small", report)
    yield from _verdicts(report, CLAIMS)


def _plan(lists: int, claims: Sequence[Claim]) -> Plan:
    against = tuple(dict.fromkeys(claim.below for claim in claims))
    return Plan(seeds=SEEDS, cutoffs=CUTOFFS, sampled=True, continuations=lists, against=against)


def _table_2(title: str, report: Report) -> Iterator[str]:
    yield f"## {title}"
    yield " ".join(wording.protocol(report))
    measures = ["hr@1", "hr@5", "hr@10", "ndcg@5", "ndcg@10"]  # nDCG@1 is HR@1
    yield "### Table 2: the whole catalogue, repeats excluded"
    yield _figures(report, [*(("no_repeats", name) for name in measures), ("repeats", "ndcg@10")])
    yield "### Table 2 among 100 sampled negatives, a far easier task"
    yield _figures(report, [("sampled", name) for name in measures])


def _figures(report: Report, measures: Sequence[Measure]) -> str:
    return estimates("Method", {name: r.figures for name, r in report.results.items()}, measures)


def _verdicts(report: Report, claims: Sequence[Claim]) -> Iterator[str]:
    rows = []
    for words, above, below, (section, measure) in claims:
        gain = report.results[above].differences[below][section][measure]
        by_seed = sum(difference > 0 for difference in gain.by_seed)
        rows.append(
            [
                words,
                f"{above} minus {below}",
                wording.label(measure),
                wording.mean(gain, measure, signed=True),
                wording.interval(gain, measure, signed=True),
                f"{by_seed} of {len(SEEDS)}",
                {1: "holds", 0: "not shown", -1: "fails"}[gain.sign],
            ]
        )
    yield "### Claims"
    yield table(["Claim", "Pair", "Measure", "Gain", "Interval", "Seeds above", "Verdict"], rows)
    yield notes(report)


def main() -> None:
    parser = parser_of("Rebuild Tables 2 and 3 of Sakurai 2022.")
    for block in run(parser.parse_args().data_folder):
        print(block, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
