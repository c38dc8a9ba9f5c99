"""Options that several commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, TextIO

import typer

from tunehelm.cli.terminal import Bars
from tunehelm.library import Library
from tunehelm.methods import METHODS

OUTPUT = "Output"

HomeOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="The folder with the store and the models. By default TUNEHELM_HOME, or else your "
        "user data folder.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.", rich_help_panel=OUTPUT)]
MethodOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help=f"One of: {', '.join(METHODS)}.", autocompletion=lambda: list(METHODS)
    ),
]
SeedsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="SEED",
        help="What came before, in listening order: a track's id, path or words, an artist, a "
        "genre or a stored playlist.",
    ),
]
ListenerOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Whose history to use. By default the home's owner's."),
]
RayOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Do the work on the Ray cluster at this HOST:PORT."),
]
PathPrefixOption = Annotated[
    str | None,
    typer.Option(
        metavar="[FROM=]TO",
        help="Write paths for another device: TO takes the place of the music folder, or of FROM.",
        rich_help_panel=OUTPUT,
    ),
]


class Situation:
    """Who asks which model, and when."""

    listener: ListenerOption
    method: MethodOption
    now: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="As if at this time, such as 2025-03-01T18:00."),
    ]
    home: HomeOption


class Destination:
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write a .m3u8, .pls, .xspf, .jspf, .csv or .json file, or a .txt of Spotify "
            "links.",
            rich_help_panel=OUTPUT,
        ),
    ]
    as_json: JsonOption


class Paths:
    relative: Annotated[
        bool | None,
        typer.Option(
            "--relative",
            help="Write paths relative to the playlist's folder.",
            rich_help_panel=OUTPUT,
        ),
    ]
    path_prefix: PathPrefixOption


class Batch:
    batch: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            allow_dash=True,
            help="Answer one JSON request a line, from FILE or - for standard input. The other "
            "options are each line's defaults.",
            rich_help_panel=OUTPUT,
        ),
    ]
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Answer the batch on the Ray cluster at this HOST:PORT.",
            rich_help_panel=OUTPUT,
        ),
    ]


def examples(*lines: str) -> str:
    return "\n".join(["Examples:", *lines])


@contextmanager
def open_library(
    context: typer.Context, home: Path | None, bars: Bars | None = None
) -> Iterator[Library]:
    """The library that `--home` names, after the command or before it."""
    with bars or Bars() as shown, Library.open(home or context.obj, progress=shown) as library:
        yield library


@contextmanager
def stdout_for_results() -> Iterator[TextIO]:
    """What else is printed meanwhile goes to stderr. Ray prints its news of lost workers."""
    stdout = sys.stdout
    with redirect_stdout(sys.stderr):
        yield stdout
