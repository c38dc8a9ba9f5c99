"""`tunehelm demo`."""

from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import Bars, Column, show, show_table
from tunehelm.mixing.request import Pick

EPILOG = options.examples("tunehelm demo", "tunehelm demo --method knn")


def run(
    method: options.MethodOption = None,
    # Taken and not used, so that a script can pass --home to every command.
    home: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Show one seed under three steerings, from a simulated library. Your home is not touched."""
    from tunehelm.services.demo import run_demo

    with Bars() as bars:
        demo = run_demo(method or "default", bars)
    library, seed = demo.library, demo.seed
    show(
        f"A simulated library: {library.tracks:,} invented tracks, {library.playlists:,} "
        f"playlists and {library.plays:,} listens."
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
    show("With your own tables: tunehelm import tracks.csv playlists.csv")


def _cell(track: Pick | None) -> str:
    return f"{track.year} {track.popularity:2.0f} {track.title}" if track else ""
