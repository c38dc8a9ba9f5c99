"""`tunehelm next`."""

from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.answering import given_fields, respond
from tunehelm.mixing.request import NextRequest

EPILOG = options.examples(
    "tunehelm next t1 t7 --top 50 --json",
    "tunehelm next --batch histories.jsonl --method knn > rankings.jsonl",
)
_USUAL_TOP = NextRequest.model_fields["top"].default


def run(
    context: typer.Context,
    seeds: options.SeedsArgument = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", help=f"How many tracks. By default {_USUAL_TOP}.")
    ] = None,
    listener: options.ListenerOption = None,
    method: options.MethodOption = None,
    now: options.NowOption = None,
    home: options.HomeOption = None,
    output: options.OutputOption = None,
    relative: options.RelativeOption = False,
    path_prefix: options.PathPrefixOption = None,
    as_json: options.JsonOption = False,
    batch: options.BatchOption = None,
) -> None:
    """Rank the likeliest next tracks: no rules, no steering, repeats allowed."""
    request = NextRequest(**given_fields(context, NextRequest))
    respond(context, request, home=home, batch=batch, output=output, as_json=as_json)
