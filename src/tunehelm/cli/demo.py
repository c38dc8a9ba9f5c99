"""`tunehelm demo`."""

import signal
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import Bars, Column, show, show_table
from tunehelm.mixing.request import Pick

if TYPE_CHECKING:
    from tunehelm.services.demo import Demo

EPILOG = options.examples("tunehelm demo", "tunehelm demo --serve", "tunehelm demo --method knn")


def run(
    serve: Annotated[
        bool, typer.Option("--serve", help="Then play the library in the web player.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="For --serve; 0 takes a free one."),
    ] = None,
    method: options.MethodOption = None,
    # Taken and not used, so that a script can pass --home to every command.
    home: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Show one seed under three steerings, from a simulated library. Your home is not touched."""
    from tunehelm.services.demo import running_demo

    method = method or "default"
    with Bars() as bars, running_demo(method, bars) as demo:
        bars.clear()
        _show(demo)
        if serve:
            from tunehelm.cli import serve as serving

            # So that the music is removed on this signal too.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            serving.serve(demo.home, port=port, method=method)
        else:
            show("To hear it: tunehelm demo --serve")
            show("With your own music: tunehelm import ~/Music && tunehelm analyze")


def _show(demo: "Demo") -> None:
    library, seed = demo.library, demo.seed
    show(
        f"A simulated library: {library.tracks:,} invented tracks with synthesised audio, "
        f"{library.playlists:,} playlists and {library.plays:,} listens."
    )
    show(f"Seed: {seed.title} by {seed.artists[0]}. Each track shows its year and popularity.")
    show()
    columns = [Column(f"--{slider} 1") for slider in demo.steered]
    side_by_side = zip_longest(*(mix.tracks for mix in demo.steered.values()))
    show_table(columns, [[_cell(track) for track in tracks] for tracks in side_by_side])
    show()
    mixes = {"no steering": demo.unsteered} | {f"--{k} 1": mix for k, mix in demo.steered.items()}
    measures = [Column(header, numeric=True) for header in ("Popularity", "Year", "Smoothness")]
    rows = [
        [name, f"{mix.popularity:.0f}", f"{mix.year:.0f}", f"{mix.smoothness:.2f}"]
        for name, mix in mixes.items()
    ]
    show_table([Column("Mean of each mix"), *measures], rows)
    show()


def _cell(track: Pick | None) -> str:
    return f"{track.year} {track.popularity:2.0f} {track.title}" if track else ""
