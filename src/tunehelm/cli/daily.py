"""`tunehelm daily`."""

from pathlib import Path
from typing import Annotated

import typer

from tunehelm.cli import options, pushing
from tunehelm.cli.answering import show_tracks, write
from tunehelm.cli.option_groups import given_fields, taking
from tunehelm.cli.rule_options import LengthOption
from tunehelm.cli.terminal import Bars, show, show_json, tell
from tunehelm.errors import InputError
from tunehelm.mixing.request import DailyRequest

EPILOG = options.examples(
    "tunehelm daily",
    "tunehelm daily --length 40 -o ~/Music/Playlists",
    "tunehelm daily -o mixes/today.xspf",
)


@taking(options.Situation, options.Paths, pushing.Pushing)
def run(
    context: typer.Context,
    count: Annotated[
        int | None, typer.Option(metavar="N", help="How many mixes. By default, one for each side.")
    ] = None,
    length: LengthOption = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A folder for Daily mix 1.m3u8 and so on, or a file name to number.",
            rich_help_panel=options.OUTPUT,
        ),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Make today's mixes, one for each side of your taste."""
    fields = given_fields(context, DailyRequest)
    DailyRequest(**fields)  # refused before any training
    pushing.check(context)
    with options.open_library(context, context.params["home"], bars := Bars()) as library:
        pushing.check_login(context, library)
        daily = library.daily(**fields)
        bars.clear()
        for number, mix in enumerate(daily.mixes, 1):
            sent = pushing.push(context, library, mix, number)
            if output:
                sent = write(context, library, sent, _file(output, number), name=mix.name)
            mix.notes[:] = sent.notes
    if as_json:
        show_json(daily.model_dump())
        return
    for number, mix in enumerate(daily.mixes, 1):
        show(f"{number}. {mix.name}")
        if not output:
            show_tracks(mix)
            show()
        for note in mix.notes:
            tell(f"Note: {note}")
    for note in daily.notes:
        tell(f"Note: {note}")


def _file(output: Path, number: int) -> Path:
    """The names stay the same from day to day, so each day's files replace the last."""
    if output.suffix and not output.is_dir():
        return output.with_stem(f"{output.stem} {number}")
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. Give -o a folder, or a name such as today.m3u8.")
    output.mkdir(exist_ok=True)
    return output / f"Daily mix {number}.m3u8"
