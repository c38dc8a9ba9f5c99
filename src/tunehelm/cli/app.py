"""The `tunehelm` program: its commands, and how their errors end."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from tunehelm.cli import demo, evaluate, importing, mix, ranking, status, train
from tunehelm.cli.options import HomeOption, examples
from tunehelm.cli.terminal import tell
from tunehelm.errors import InputError


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            tell(f"Error: {error}")
            raise typer.Exit(2) from None
        except BrokenPipeError:
            raise  # Typer ends quietly
        except OSError as error:
            tell(f"Error: {error}")
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=Commands,
    help="Steerable mixes from your own playlists and listening history.",
    epilog=examples(
        "tunehelm import tracks.csv playlists.csv",
        "tunehelm train",
        'tunehelm mix "miles davis so what" --smooth 0.5',
    ),
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("import", epilog=importing.EPILOG)(importing.run)
app.command("train", epilog=train.EPILOG)(train.run)
app.command("mix", epilog=mix.EPILOG)(mix.run)
app.command("next", epilog=ranking.EPILOG)(ranking.run)
app.command("evaluate", epilog=evaluate.EPILOG)(evaluate.run)
app.command("status", epilog=status.EPILOG)(status.run)
app.command("demo", epilog=demo.EPILOG)(demo.run)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tunehelm {version('tunehelm')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    home: HomeOption = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    context.obj = home
