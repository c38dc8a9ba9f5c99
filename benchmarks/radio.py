"""Skips of simulated listeners in radio sessions, and how far an untouched radio drifts."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.figure import Figure
from public_data import parser_of
from radio_listeners import LENGTH, SETTINGS, Setting
from tables import table

from tunehelm.catalog.arrays import Bools, Ints
from tunehelm.errors import MissingDataError
from tunehelm.evaluation.simulated_listeners import SimulatedListener, listen
from tunehelm.methods import method_class
from tunehelm.mixing.method import Fitting, Method

OFF = "feedback off"
OPENING = 10
# The papers' settings that were skipped least by the listeners of seed 0.
PEERS = {
    "phrr": {"reward": "live"},
    "dj-mc": {"reward": "self", "draws": 1000},
}
DRIFT_TRACKS, DRIFT_SPAN, DRIFT_SESSIONS = 150, 30, 40

Sessions = tuple[Ints, Bools]  # the tracks and the skips, as (sessions, LENGTH)
Listeners = dict[str, list[SimulatedListener]]  # by kind
Results = dict[str, Sessions]  # by kind of listener, or by method


def simulate(method: Method, listeners: Listeners, *, told: bool = True) -> Results:
    results = {}
    for kind, drawn in listeners.items():
        runs = [listen(method, it, LENGTH, seed, told=told) for seed, it in enumerate(drawn)]
        played, skipped = map(np.array, zip(*runs, strict=True))
        results[kind] = played, skipped
    return results


def peer_results(name: str, setting: Setting, listeners: Listeners, kept: Path) -> Results:
    """Read from `kept` if it is there, since the papers' searches take most of the time."""
    if kept.exists():
        return {kind: (played, skipped > 0) for kind, (played, skipped) in np.load(kept).items()}
    try:
        method = method_class(name).fit(setting.data, Fitting(settings=PEERS[name]))
    except MissingDataError as refusal:
        print(f"{name} did not run. {refusal}")
        return {}
    results = simulate(method, listeners)
    np.savez(kept, **results)
    return results


def peers(setting: Setting, listeners: Listeners, arguments: Namespace) -> dict[str, Results]:
    first = {kind: drawn[: arguments.peer_sessions] for kind, drawn in listeners.items()}
    run = f"{arguments.library}-{arguments.seed}-{arguments.sessions}-{arguments.peer_sessions}"
    with TemporaryDirectory() as scratch:
        folder = arguments.cache or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        return {it: peer_results(it, setting, first, folder / f"{run}-{it}.npz") for it in PEERS}


def percent(skipped: Bools) -> str:
    """The mean, with twice its standard error over sessions."""
    rates = 100 * skipped.mean(1)
    return f"{rates.mean():.1f} ± {2 * rates.std(ddof=1) / np.sqrt(len(rates)):.1f}"


def skips_table(setting: Setting, results: dict[str, Results]) -> str:
    rows, artists = [], setting.data.catalog.artists.first
    for kind, sessions in results.items():
        played, skipped = sessions["default"]
        later = [skips[:, OPENING:] for _, skips in sessions.values()]
        ratio = later[0].mean() / min(skips.mean() for skips in later[1:])
        variety = [len(set(artists[tracks])) for tracks in played]
        own = [
            f"{ratio:.2f}",
            percent(skipped[:, :OPENING]),
            f"{np.mean(variety):.1f} ({min(variety)})",
        ]
        rows.append([kind, *map(percent, later), *own])
    header = ["Listener", *sessions, "Ratio to the best other", "First ten", "Artists (fewest)"]
    return table(header, rows)


def drift_table(setting: Setting, method: Method, rng: np.random.Generator) -> str:
    """The share of tracks that have one of the seed's hidden labels, as the hours go by."""
    tastes, rows = setting.tastes, []
    seeds = rng.choice(np.flatnonzero(tastes.any(0)), (DRIFT_SESSIONS, 1))
    akin = [tastes[tastes[:, seed]].any(0) for (seed,) in seeds]
    for name, noise in ("No skips", 0), ("A tenth skipped at random", 0.2):
        content = SimulatedListener(seeds[0], lambda played, rng: True, noise)
        shares = [
            akin[at][listen(method, replace(content, seeds=seed), DRIFT_TRACKS, at)[0]]
            for at, seed in enumerate(seeds)
        ]
        spans = np.reshape(shares, (DRIFT_SESSIONS, -1, DRIFT_SPAN)).mean((0, 2))
        rows.append([name, *(f"{100 * share:.0f}" for share in [*spans, np.mean(akin)])])
    header = [f"{start + 1}-{start + DRIFT_SPAN}" for start in range(0, DRIFT_TRACKS, DRIFT_SPAN)]
    return table(["Tracks", *header, "By chance"], rows)


def plot(results: dict[str, Results], path: Path) -> None:
    figure = Figure((11, 2.6 * len(results) / 3 + 0.6), layout="constrained")
    panels = figure.subplots(len(results) // 3, 3, sharex=True, sharey=True, squeeze=False)
    for panel, (kind, sessions) in zip(panels.flat, results.items(), strict=True):
        for name, (_, skipped) in sessions.items():
            width = 2.2 if name == "default" else 1
            panel.plot(np.arange(LENGTH) + 1, 100 * skipped.mean(0), label=name, linewidth=width)
        panel.set(title=kind, xlabel="Track", ylabel="Skipped (%)", ylim=(0, 102))
        panel.label_outer()
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.suptitle("Skips by simulated listeners")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--library", choices=SETTINGS, default="spotify_songs")
    parser.add_argument("--sessions", type=int, default=60, help="for each kind of listener")
    parser.add_argument("--peer-sessions", type=int, default=20, help="the first of those")
    parser.add_argument(
        "--seed", type=int, default=2, help="of the listeners; 0 and 1 were tuned on"
    )
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the papers' results")
    arguments = parser.parse_args()
    setting = SETTINGS[arguments.library](arguments.data_folder)
    rng = np.random.default_rng(arguments.seed)
    listeners = {
        kind: [draw(rng) for _ in range(arguments.sessions)] for kind, draw in setting.kinds.items()
    }
    default = method_class("default").fit(setting.data, Fitting())
    by_method = {
        "default": simulate(default, listeners),
        **peers(setting, listeners, arguments),
        OFF: simulate(default, listeners, told=False),
    }
    results = {kind: {name: it[kind] for name, it in by_method.items() if it} for kind in listeners}
    if arguments.plot:
        plot(results, arguments.plot)
    print("Skipped in tracks 11 to 30 (%)", skips_table(setting, results), sep="\n\n")
    print("\nOf the seed's kind (%)", drift_table(setting, default, rng), sep="\n\n")


if __name__ == "__main__":
    main()
