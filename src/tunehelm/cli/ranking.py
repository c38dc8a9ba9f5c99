"""`tunehelm next`."""

from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.answering import OUTPUTS, respond
from tunehelm.cli.option_groups import given_fields, taking
from tunehelm.mixing.request import NextRequest

EPILOG = options.examples(
    "tunehelm next t1 t7 --top 50 --json",
    "tunehelm next --batch histories.jsonl --method knn > rankings.jsonl",
)
_USUAL_TOP = NextRequest.model_fields["top"].default


@taking(options.Situation, *OUTPUTS)
def run(
    context: typer.Context,
    seeds: options.SeedsArgument = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", help=f"How many tracks. By default {_USUAL_TOP}.")
    ] = None,
) -> None:
    """Rank the likeliest next tracks: no rules, no steering, repeats allowed."""
    request = NextRequest(**given_fields(context, NextRequest))
    respond(context, request)
