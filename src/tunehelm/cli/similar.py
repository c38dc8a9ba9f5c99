"""`tunehelm similar`."""

from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.answering import OUTPUTS, respond
from tunehelm.cli.option_groups import given_fields, taking
from tunehelm.cli.rule_options import Length, Rules
from tunehelm.mixing.request import SimilarRequest

EPILOG = options.examples(
    'tunehelm similar "miles davis so what"',
    "tunehelm similar t1 --length 50 --artist-gap 0 --album-gap 0 --json",
    'tunehelm similar t1 --exclude-artist "Miles Davis" -o nearby.m3u8',
)


@taking(Length, options.Situation, Rules, *OUTPUTS)
def run(
    context: typer.Context,
    seeds: Annotated[
        list[str] | None,
        typer.Argument(metavar="TRACK", help="Its id, path or words. Several count equally."),
    ] = None,
) -> None:
    """List the tracks that sound most like one track, within the rules."""
    request = SimilarRequest(**given_fields(context, SimilarRequest))
    respond(context, request)
