"""`tunehelm evaluate`. An option with the name of a field of `Plan` or `Holdout` fills it."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tunehelm.cli import options
from tunehelm.cli.option_groups import given_fields
from tunehelm.cli.terminal import show_json, tell
from tunehelm.errors import InputError
from tunehelm.methods import METHODS
from tunehelm.mixing.request import Steer

if TYPE_CHECKING:
    from tunehelm.evaluation import Entrant

EPILOG = options.examples(
    "tunehelm evaluate",
    "tunehelm evaluate --method default --method rules --tune 12 --runs 3 -o report.html",
    "tunehelm evaluate --split time --method knn --set knn.neighbours=500",
    "tunehelm evaluate --save-split split",
    "tunehelm evaluate --load-split split --predictions sasrec.jsonl --method default",
    "tunehelm evaluate --method my_module:MyMethod --method markov",
)
_METHODS, _SPLIT, _RANKING, _LISTS = "Methods", "Split", "Next track", "Continuations and mixes"
_MAX_RUNS = 100

Names = list[str] | None


def _option(panel: str, metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel, **more)


def run(
    context: typer.Context,
    methods: Annotated[
        Names,
        _option(
            _METHODS,
            "NAME",
            "A method, or your own class as module:Class. Repeatable. By default all of: "
            f"{', '.join(METHODS)}.",
            "--method",
            autocompletion=lambda: list(METHODS),
        ),
    ] = None,
    settings: Annotated[
        Names, _option(_METHODS, "NAME.KEY=X", "One setting of a method. Repeatable.", "--set")
    ] = None,
    tune: Annotated[
        int | None, _option(_METHODS, "N", "Give each method N trials of settings.")
    ] = None,
    tune_for: Annotated[
        str | None, _option(_METHODS, "GOAL", "repeats (the default), no_repeats or mix.")
    ] = None,
    runs: Annotated[
        int, _option(_METHODS, "N", "Average N fits of each method.", min=1, max=_MAX_RUNS)
    ] = 1,
    predictions: Annotated[
        list[Path] | None, _option(_METHODS, "FILE", "Outside rankings to score. Repeatable.")
    ] = None,
    against: Annotated[
        Names, _option(_METHODS, "NAME", "Pair the others with this one. By default the first.")
    ] = None,
    by: Annotated[
        str | None, _option(_SPLIT, "BY", "playlist (the default), position or time.", "--split")
    ] = None,
    share: Annotated[float | None, _option(_SPLIT, "X", "Held out. By default 0.1.")] = None,
    cases: Annotated[
        int | None, _option(_SPLIT, "N", "The most tracks to predict. By default 4000.")
    ] = None,
    seed: Annotated[int, _option(_SPLIT, "N", "Of the split and of the first fit.")] = 0,
    save_split: Annotated[
        Path | None, _option(_SPLIT, "DIR", "Save it. With no --method, do only that.")
    ] = None,
    load_split: Annotated[Path | None, _option(_SPLIT, "DIR", "Use a saved split.")] = None,
    cutoffs: Annotated[
        list[int] | None,
        _option(_RANKING, "K", "Repeatable. By default 1, 5, 10 and 20.", "--cutoff"),
    ] = None,
    history: Annotated[
        int | None, _option(_RANKING, "N", "Show methods only the last N tracks.")
    ] = None,
    sampled: Annotated[
        bool, _option(_RANKING, "", "Also rank among 100 sampled negatives.", "--sampled")
    ] = False,
    continuations: Annotated[
        int | None, _option(_LISTS, "N", "The most lists to continue. By default 200.")
    ] = None,
    prefix: Annotated[
        int | None, _option(_LISTS, "N", "Tracks given of a held-out list. By default 10.")
    ] = None,
    length: Annotated[int | None, _option(_LISTS, "N", "Tracks to add. By default 10.")] = None,
    taste: Annotated[float | None, _option(_LISTS, "X", "Steer the mixes, as in mix.")] = None,
    smooth: Annotated[float | None, _option(_LISTS, "X", "Likewise.")] = None,
    popular: Annotated[float | None, _option(_LISTS, "X", "Likewise.")] = None,
    recent: Annotated[float | None, _option(_LISTS, "X", "Likewise.")] = None,
    familiar: Annotated[float | None, _option(_LISTS, "X", "Likewise.")] = None,
    outputs: Annotated[
        list[Path] | None,
        _option(
            options.OUTPUT,
            "FILE",
            "Write a .html or .json report. Repeatable. By default both go in the home's reports.",
            "--output",
            "-o",
        ),
    ] = None,
    as_json: options.JsonOption = False,
    ray: options.RayOption = None,
    home: options.HomeOption = None,
) -> None:
    """Find which method predicts your playlists and listens best. Your models are not touched."""
    from tunehelm import evaluation
    from tunehelm.cli.evaluate_tables import show_report
    from tunehelm.evaluation.files import check_destination
    from tunehelm.evaluation.plan import Holdout

    steer, seeds = Steer(**given_fields(context, Steer)), tuple(range(seed, seed + runs))
    holdout = given_fields(context, Holdout)
    if load_split:
        del holdout["seed"]  # it still seeds the fits
    plan = evaluation.Plan(**given_fields(context, evaluation.Plan), seeds=seeds, steer=steer)
    named = [name.strip() for names in methods or [] for name in names.split(",")]
    unnamed = [] if predictions or save_split else list(METHODS)
    entrants = _entrants(named or unnamed, settings or [])
    outside = [evaluation.Predictions(path) for path in predictions or []]
    for path in outputs or []:
        check_destination(path)

    with options.open_library(context, home) as library, options.stdout_for_results():
        split = library.split(load_split, **holdout)
        if save_split:
            evaluation.save_split(split, save_split)
            tell(f"Saved the split in {save_split}.")
        if not entrants and not outside:
            return
        report = library.evaluate([*entrants, *outside], split=split, plan=plan, ray=ray)
    if as_json:
        show_json(report.model_dump(mode="json"))
    else:
        show_report(report)
    for path in outputs or _usual_outputs(library.home):
        evaluation.write_report(report, path)
        tell(f"Wrote {path}.")


def _entrants(names: list[str], settings: list[str]) -> list["Entrant"]:
    from tunehelm.evaluation import Entrant

    chosen: dict[str, dict[str, Any]] = {name: {} for name in names}
    for setting in settings:
        key, _, value = setting.partition("=")
        method, _, name = key.strip().rpartition(".")
        if not (method and name and value):
            raise InputError(f"--set takes the form knn.neighbours=500, not {setting!r}.")
        if method not in chosen:
            raise InputError(f"--set names {method}, which is not run. Add --method {method}.")
        chosen[method][name] = _parsed(value.strip())
    if any(":" in name for name in names):
        sys.path.append(str(Path.cwd()))  # last, so that no file there hides an installed module
    entrants = [Entrant(name, given) for name, given in chosen.items()]
    for entrant in entrants:
        entrant.check()
    return entrants


def _parsed(value: str) -> Any:
    """A number or a truth value, or else the text itself."""
    for parse in (int, float, lambda text: json.loads(text.lower())):
        with suppress(ValueError):
            return parse(value)
    return value


def _usual_outputs(home: Path) -> list[Path]:
    folder = home / "reports"
    folder.mkdir(exist_ok=True)
    return [folder / "evaluation.html", folder / "evaluation.json"]
