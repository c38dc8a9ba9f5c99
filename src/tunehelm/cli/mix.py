"""`tunehelm mix`. Each option has the name of the request's field that it fills."""

from typing import Annotated, Any

import typer

from tunehelm.cli import options
from tunehelm.cli.answering import given_fields, respond
from tunehelm.mixing.presets import PRESETS, with_preset
from tunehelm.mixing.request import DEFAULT_LENGTH, MixRequest, Steer

_PRESET_LINES = [f"{name:<12}{preset.summary}" for name, preset in PRESETS.items()]
EPILOG = (
    "\n".join(["Presets:", *_PRESET_LINES])
    + "\n\n"
    + options.examples(
        'tunehelm mix "miles davis so what" --length 30 --smooth 0.5',
        "tunehelm mix --preset discover --minutes 60 -o tonight.m3u8",
        'tunehelm mix t1 t7 --popular -0.5 --where "tempo>=120" --json',
        "tunehelm mix --batch requests.jsonl --length 10 > mixes.jsonl",
    )
)


def _slider(help: str) -> Any:
    return typer.Option(metavar="X", help=help, rich_help_panel="Steering")


def _rule(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="Rules")


def _gap(kind: str) -> Any:
    usual = MixRequest.model_fields[f"{kind}_gap"].default
    return _rule("N", f"Tracks between two of one {kind}. By default {usual}.")


def run(
    context: typer.Context,
    seeds: options.SeedsArgument = None,
    length: Annotated[
        int | None, typer.Option(metavar="N", help=f"How many tracks. By default {DEFAULT_LENGTH}.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(metavar="M", help="Or how many minutes.")] = None,
    listener: options.ListenerOption = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same number gives the same mix.")
    ] = None,
    method: options.MethodOption = None,
    now: Annotated[
        str | None, typer.Option(metavar="TIME", help="Mix as if at this time: 2025-03-01T18:00.")
    ] = None,
    home: options.HomeOption = None,
    preset: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="One of the presets below. A slider that you give overrides it.",
            autocompletion=lambda: [(name, preset.summary) for name, preset in PRESETS.items()],
            rich_help_panel="Steering",
        ),
    ] = None,
    taste: Annotated[
        float | None, _slider("0 to 1: follow what was learned. By default 1.")
    ] = None,
    smooth: Annotated[float | None, _slider("0 to 1: sound like the track before.")] = None,
    popular: Annotated[float | None, _slider("-1 to 1: from little known to hits.")] = None,
    recent: Annotated[float | None, _slider("-1 to 1: from old releases to new.")] = None,
    familiar: Annotated[float | None, _slider("-1 to 1: from unplayed to most played.")] = None,
    long: Annotated[float | None, _slider("-1 to 1: from short tracks to long.")] = None,
    same_artist: Annotated[
        float | None, _slider("-1 to 1: leave or keep the seeds' artists.")
    ] = None,
    same_label: Annotated[
        float | None, _slider("-1 to 1: leave or keep the seeds' labels.")
    ] = None,
    artists: Annotated[
        list[str] | None, _rule("NAME", "Only this artist. Repeatable.", "--artist")
    ] = None,
    exclude_artists: Annotated[
        list[str] | None, _rule("NAME", "Not this artist. Repeatable.", "--exclude-artist")
    ] = None,
    genres: Annotated[
        list[str] | None, _rule("NAME", "Only this genre. Repeatable.", "--genre")
    ] = None,
    exclude_genres: Annotated[
        list[str] | None, _rule("NAME", "Not this genre. Repeatable.", "--exclude-genre")
    ] = None,
    min_year: Annotated[int | None, _rule("YEAR", "Released in or after this year.")] = None,
    max_year: Annotated[int | None, _rule("YEAR", "Released in or before this year.")] = None,
    min_seconds: Annotated[float | None, _rule("S", "No shorter track than this.")] = None,
    max_seconds: Annotated[float | None, _rule("S", "No longer track than this.")] = None,
    where: Annotated[
        list[str] | None,
        _rule("TEST", 'A condition on any column, such as "tempo>=120". Repeatable.'),
    ] = None,
    rested_days: Annotated[float | None, _rule("DAYS", "Nothing heard this recently.")] = None,
    main_versions: Annotated[
        bool | None,
        typer.Option(
            "--main-versions/--any-versions",
            help="Only the most popular version of each song.",
            rich_help_panel="Rules",
        ),
    ] = None,
    artist_gap: Annotated[int | None, _gap("artist")] = None,
    album_gap: Annotated[int | None, _gap("album")] = None,
    output: options.OutputOption = None,
    as_json: options.JsonOption = False,
    batch: options.BatchOption = None,
) -> None:
    """Make a mix that follows the seeds, steered and within the rules."""
    steer = Steer(**given_fields(context, Steer))
    request = MixRequest(**given_fields(context, MixRequest), steer=steer)
    with_preset(request)  # a wrong name is refused before any training
    respond(context, request, home=home, batch=batch, output=output, as_json=as_json)
