"""The `tunehelm` program: its commands, and how their errors end."""

import errno
import logging
import sqlite3
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from tunehelm.cli.options import HomeOption, examples
from tunehelm.cli.terminal import tell
from tunehelm.errors import InputError

# Each command's module, which has `run` and `EPILOG`, or else a Typer named `app`.
_MODULE_OF = {
    "import": "importing",
    "analyze": "analyze",
    "train": "train",
    "mix": "mix",
    "daily": "daily",
    "radio": "radio",
    "next": "ranking",
    "similar": "similar",
    "reorder": "reorder",
    "ban": "ban",
    "matches": "matches",
    "forget": "forget",
    "status": "status",
    "serve": "serve",
    "token": "token",
    "connect": "connect",
    "sync": "sync",
    "saved": "saved",
    "refresh": "refresh",
    "backup": "backup",
    "restore": "restore",
    "export": "export",
    "evaluate": "evaluate",
    "demo": "demo",
}
_DISK_FULL = "The disk is full. Nothing was lost. Make room, and run the command again."


class Commands(TyperGroup):
    """Loads only the command that was called, so that it starts fast."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_MODULE_OF)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _MODULE_OF:
            # Typer suggests a spelling from these.
            self.commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
            return None
        module = import_module(f"tunehelm.cli.{_MODULE_OF[cmd_name]}")
        holder = typer.Typer(add_completion=False)
        if hasattr(module, "app"):
            holder.add_typer(module.app, name=cmd_name)
        else:
            holder.command(cmd_name, epilog=module.EPILOG)(module.run)
        return typer.main.get_group(holder).commands[cmd_name]

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            tell(f"Error: {error}")
            raise typer.Exit(2) from None
        except KeyboardInterrupt:
            # It would log a traceback for each query that was cut off.
            logging.getLogger("sqlalchemy").setLevel(logging.CRITICAL)
            raise
        except BrokenPipeError:
            raise  # Typer ends quietly
        except OSError as error:
            is_full = error.errno == errno.ENOSPC
            tell(f"Error: {_DISK_FULL if is_full else error}")
            raise typer.Exit(1) from None
        except Exception as error:
            # SQLAlchemy wraps the driver's error, and is too slow to import for its class.
            cause = getattr(error, "orig", error)
            if type(cause) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
                raise
            tell(
                f"Error: The store cannot be used: {cause}. If its disk is full, make room. "
                "If it is damaged, go back to a backup: tunehelm restore FILE"
            )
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
