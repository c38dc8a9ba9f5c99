"""`tunehelm train`."""

import time
from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import show

EPILOG = options.examples("tunehelm train", "tunehelm train --method knn")


def run(
    context: typer.Context,
    method: options.MethodOption = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same number gives the same model.")
    ] = 0,
    home: options.HomeOption = None,
) -> None:
    """Fit a model on everything imported. Other methods' models are kept."""
    started = time.monotonic()
    with options.open_library(context, home) as library:
        engine = library.train(method or "default", seed=seed)
    tracks = len(engine.method.data.catalog.known)
    seconds = time.monotonic() - started
    show(f"Trained the {engine.name} model on {tracks:,} tracks in {seconds:.1f} s.")
    for finding in engine.method.findings():
        show(finding)
