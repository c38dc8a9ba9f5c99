"""The options that steer. Each fills the field of `Steer` that has its parameter's name."""

from typing import Annotated, Any

import typer

from tunehelm.mixing.presets import PRESETS

PRESET_LIST = "\n".join(
    ["Presets:", *(f"{name:<12}{preset.summary}" for name, preset in PRESETS.items())]
)


def steering(metavar: str, help: str, **settings: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Steering", **settings)


PresetOption = Annotated[
    str | None,
    steering(
        "NAME",
        "One of the presets below. A slider that you give overrides it.",
        autocompletion=lambda: [(name, preset.summary) for name, preset in PRESETS.items()],
    ),
]
TasteOption = Annotated[
    float | None, steering("X", "0 to 1: follow what was learned. By default 1.")
]
SmoothOption = Annotated[float | None, steering("X", "0 to 1: sound like the track before.")]
PopularOption = Annotated[float | None, steering("X", "-1 to 1: from little known to hits.")]
RecentOption = Annotated[float | None, steering("X", "-1 to 1: from old releases to new.")]
FamiliarOption = Annotated[float | None, steering("X", "-1 to 1: from unplayed to most played.")]
LongOption = Annotated[float | None, steering("X", "-1 to 1: from short tracks to long.")]
SameArtistOption = Annotated[
    float | None, steering("X", "-1 to 1: leave or keep the seeds' artists.")
]
SameLabelOption = Annotated[
    float | None, steering("X", "-1 to 1: leave or keep the seeds' labels.")
]
