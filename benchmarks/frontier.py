"""Plot accuracy against each attribute: the closed form, the head and seven `kgrl` policies."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from mixes import PLAYLISTS, PREFIX, tested_playlists
from public_data import load, parser_of
from tables import table

from tunehelm.catalog.arrays import Floats
from tunehelm.evaluation import Holdout, Plan, Split
from tunehelm.evaluation.continuations import Continuations
from tunehelm.measures.intervals import Bootstrap
from tunehelm.methods.default import Default
from tunehelm.methods.kgrl import WEIGHTS, Kgrl
from tunehelm.mixing.method import Fitting, Method
from tunehelm.mixing.request import Steer
from tunehelm.model.head import Verdict
from tunehelm.training.head_openings import deliver
from tunehelm.training.head_trial import steer_of

ATTRIBUTES = {"smooth": "smoothness", "popular": "popularity", "recent": "year"}
ACCURACIES = {"recall": "Recall", "warm_recall": "Recall of played tracks"}
RATIOS = 0, 0.25, 0.5, 0.75, 1, 2
SEVEN = [name for name in WEIGHTS if name != "taste"]

Point = dict[str, Floats]  # each measure, for each playlist
Curves = dict[str, list[Point]]  # for each slider, a point for each of RATIOS


@dataclass(frozen=True)
class Frontier:
    closed: Curves
    head: Curves
    policies: dict[str, Point]
    matched: dict[str, Point]  # the closed form, aimed at all of a policy's attributes at once
    verdict: Verdict


def held_out(data_folder: Path) -> Split:
    data = load(data_folder, "spotify_songs")
    held = np.isin(data.sequences.tracks.owners, tested_playlists(data))
    return Split(data, Holdout(), held, np.zeros(0, int))


def fit(split: Split) -> tuple[Default, dict[str, Kgrl]]:
    start = Kgrl.starting_policy(split.train, Fitting())
    policies = {
        name: Kgrl.reinforced(split.train, start, Fitting(settings={"weights": name}))
        for name in SEVEN
    }
    return Default.fit(split.train, Fitting(settings={"head": "on"})), policies


def measure(split: Split, headed: Default, policies: dict[str, Kgrl]) -> Frontier:
    lists = Continuations(split, Plan(continuations=PLAYLISTS, prefix=PREFIX))

    def point(method: Method, steer: Steer) -> Point:
        numbered = enumerate(lists.openings)
        return lists.of_lists([deliver(method, o.context, steer, seed) for seed, o in numbered])

    def curves(method: Method) -> Curves:
        return {
            name: [unsteered, *(point(method, steer_of(name, ratio)) for ratio in RATIOS[1:])]
            for name in ATTRIBUTES
        }

    def aimed_at(policy: str) -> Steer:
        ratios = {
            name: np.interp(levels([theirs[policy]], name)[0], levels(closed[name], name), RATIOS)
            for name in WEIGHTS[policy].keys() - {"taste"}
        }
        return Steer(taste=1 / RATIOS[-1], **{name: r / RATIOS[-1] for name, r in ratios.items()})

    plain = replace(headed, head=None)
    unsteered = point(plain, Steer())
    closed, theirs = curves(plain), {name: point(p, Steer()) for name, p in policies.items()}
    matched = {name: point(plain, aimed_at(name)) for name in policies}
    return Frontier(closed, curves(headed), theirs, matched, headed.verdict)


def estimate(values: Floats) -> tuple[float, float, float]:
    """The mean over playlists, and its bounds."""
    bootstrap = Bootstrap(np.arange(len(values)), np.random.default_rng(0))
    return np.nanmean(values), *bootstrap.interval(values)


def levels(points: list[Point], slider: str) -> Floats:
    return np.array([np.nanmean(point[ATTRIBUTES[slider]], dtype=float) for point in points])


def at_level(curve: list[Point], slider: str, level: float, accuracy: str) -> Floats:
    """Each playlist's accuracy on the curve. Past either end, that end stands in."""
    shares = [np.interp(level, levels(curve, slider), row) for row in np.eye(len(curve))]
    return np.dot(shares, [point[accuracy] for point in curve])


def report(frontier: Frontier) -> Iterator[str]:
    rows, below = [], []

    def leads(label: str, ours: dict[str, Floats], theirs: Point) -> Iterator[str]:
        for accuracy, words in ACCURACIES.items():
            mean, low, high = estimate(ours[accuracy] - theirs[accuracy])
            yield (lead := f"{mean:+.4f} ({low:+.4f} to {high:+.4f})")
            if high < 0:
                below.append(f"{label}, in {words.lower()}: {lead}")

    for slider, curve in frontier.closed.items():
        heads = zip(RATIOS[1:], frontier.head[slider][1:], strict=True)
        for name, point in ({f"head at {r}": p for r, p in heads} | frontier.policies).items():
            (level,) = levels([point], slider)
            ours = {accuracy: at_level(curve, slider, level, accuracy) for accuracy in ACCURACIES}
            shown = f"{level:.2f}" + ", past its end" * int(level > levels(curve, slider)[-1])
            rows.append([slider, name, shown, *leads(f"{name} on {slider}", ours, point)])
    yield "The default's curve, which is the closed form's, minus each point at that point's level"
    yield table(["Slider", "Point", "Level", *ACCURACIES.values()], rows)

    rows = []
    for name, point in frontier.policies.items():
        ours = frontier.matched[name]
        reached = ["{:.2f} / {:.2f}".format(*levels([ours, point], s)) for s in ATTRIBUTES]
        rows.append([name, *reached, *leads(f"{name} on all its attributes", ours, point)])
    yield "The default, aimed at all of a policy's attributes at once: its level / the policy's"
    yield table(["Policy", *ATTRIBUTES.values(), *ACCURACIES.values()], rows)
    yield f"The head {'passed' if frontier.verdict.passed else 'failed'}: {frontier.verdict}"
    yield "Within the intervals, the default's curve is " + (
        "below:\n- " + "\n- ".join(below) if below else "nowhere below theirs."
    )


def plot(frontier: Frontier, path: Path) -> None:
    figure = Figure((11, 6.4), layout="constrained")
    panels = figure.subplots(len(ACCURACIES), len(ATTRIBUTES), sharex="col", sharey="row")
    for row, (accuracy, words) in zip(panels, ACCURACIES.items(), strict=True):
        row[0].set_ylabel(words)
        for panel, (slider, attribute) in zip(row, ATTRIBUTES.items(), strict=True):
            for label, curves in (
                ("Closed form (default)", frontier.closed),
                ("Head", frontier.head),
            ):
                mean, *bounds = np.transpose([estimate(p[accuracy]) for p in curves[slider]])
                panel.plot(levels(curves[slider], slider), mean, ".-", label=label)
                panel.fill_between(levels(curves[slider], slider), *bounds, alpha=0.15)
            for number, (name, point) in enumerate(frontier.policies.items()):
                mean, low, high = estimate(point[accuracy])
                style = {"fmt": "os^vDPX"[number], "color": "0.2", "ms": 5, "lw": 0.6}
                errors = [[mean - low], [high - mean]]
                panel.errorbar(levels([point], slider), mean, errors, label=f"kgrl {name}", **style)
            panel.set(xlabel=f"Mean {attribute}", ylim=(0, None))
            panel.label_outer()
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside right center")
    figure.suptitle(
        "Mixes of 10 tracks from held-out playlists of spotify_songs.csv; 95% intervals"
    )
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument(
        "--plot", type=Path, default=Path(__file__).parents[1] / "docs/frontier.png"
    )
    arguments = parser.parse_args()
    split = held_out(arguments.data_folder)
    frontier = measure(split, *fit(split))
    plot(frontier, arguments.plot)
    print(*report(frontier), sep="\n\n")


if __name__ == "__main__":
    main()
