"""`tunehelm mix`."""

from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.answering import OUTPUTS, respond
from tunehelm.cli.day_options import Station, with_day
from tunehelm.cli.option_groups import given_fields, taking
from tunehelm.cli.pushing import Pushing
from tunehelm.cli.rule_options import Length, Rules
from tunehelm.cli.slider_options import PRESET_LIST, Course, Sliders
from tunehelm.mixing.curves import Shape
from tunehelm.mixing.presets import with_preset
from tunehelm.mixing.request import MixRequest, Steer

EPILOG = f"{PRESET_LIST}\n\n" + options.examples(
    'tunehelm mix "miles davis so what" --length 30 --smooth 0.5',
    "tunehelm mix --preset discover --minutes 60 -o tonight.m3u8",
    'tunehelm mix t1 t7 --popular -0.5 --where "tempo>=120" --json',
    "tunehelm mix --batch requests.jsonl --length 10 > mixes.jsonl",
    "tunehelm mix --after 08.json --minutes 60 --artist-separation 90 --strict --json > 09.json",
)


@taking(Length, options.Situation, Sliders, Course, Rules, Station, *OUTPUTS, Pushing)
def run(
    context: typer.Context,
    seeds: options.SeedsArgument = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same number gives the same mix.")
    ] = None,
) -> None:
    """Make a mix that follows the seeds, steered and within the rules."""
    steer = Steer(**given_fields(context, Steer))
    request = MixRequest(**with_day(context, given_fields(context, MixRequest)), steer=steer)
    # A wrong name is refused before any training.
    with_preset(request)
    if request.curve:
        Shape.parse(request.curve)
    respond(context, request)
