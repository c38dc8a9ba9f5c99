"""The options that steer."""

from typing import Annotated, Any

import typer

from tunehelm.mixing.presets import PRESETS

PRESET_LIST = "\n".join(
    ["Presets:", *(f"{name:<12}{preset.summary}" for name, preset in PRESETS.items())]
)


def _steering(metavar: str, help: str, **settings: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Steering", **settings)


def _slider(help: str) -> Any:
    return _steering("X", help)


class Sliders:
    preset: Annotated[
        str | None,
        _steering(
            "NAME",
            "One of the presets below. A slider that you give overrides it.",
            autocompletion=lambda: [(name, preset.summary) for name, preset in PRESETS.items()],
        ),
    ]
    taste: Annotated[float | None, _slider("0 to 1: follow what was learned. By default 1.")]
    smooth: Annotated[float | None, _slider("0 to 1: sound like the track before.")]
    popular: Annotated[float | None, _slider("-1 to 1: from little known to hits.")]
    recent: Annotated[float | None, _slider("-1 to 1: from old releases to new.")]
    familiar: Annotated[float | None, _slider("-1 to 1: from unplayed to most played.")]
    long: Annotated[float | None, _slider("-1 to 1: from short tracks to long.")]
    same_artist: Annotated[float | None, _slider("-1 to 1: leave or keep the seeds' artists.")]
    same_label: Annotated[float | None, _slider("-1 to 1: leave or keep the seeds' labels.")]


class Course:
    toward: Annotated[str | None, _steering("TRACK", "Move steadily to this track, and end on it.")]
    curve: Annotated[
        str | None,
        _steering(
            "SHAPE",
            "Energy over the mix: warm-up, peak, wind-down, or points such as 0.2,0.9,0.5. "
            "For tempo: tempo:peak or tempo:100,128.",
        ),
    ]
