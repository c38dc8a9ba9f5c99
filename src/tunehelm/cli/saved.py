"""`tunehelm saved`. A request is given in the options of `mix` or `daily`, which read them."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tunehelm.cli import daily as daily_command
from tunehelm.cli import mix as mix_command
from tunehelm.cli import options
from tunehelm.cli.dates import local_time
from tunehelm.cli.option_groups import given_fields, taking
from tunehelm.cli.refresh import report
from tunehelm.cli.terminal import Bars, Column, show, show_json, show_table, tell
from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.mixing.queries import laid_over
from tunehelm.mixing.request import DailyRequest, MixRequest, Steer
from tunehelm.paths import typed_path

if TYPE_CHECKING:
    from tunehelm.services.saved_plans import SavedMix

app = typer.Typer(
    help="Mixes that are made again on a schedule. With no command, list them.",
    epilog=options.examples(
        "tunehelm saved add Morning --to subsonic --preset discover --length 30",
        'tunehelm saved add "Daily mix" --daily --folder ~/Music/Playlists',
        'tunehelm saved edit Morning --schedule "weekdays 06:30"',
        "tunehelm saved remove Morning",
    ),
)
_PASSING_ON = {"allow_extra_args": True, "ignore_unknown_options": True}

Name = Annotated[str, typer.Argument(metavar="NAME", help="Of the saved mix, and its playlist.")]


class Plan:
    to: Annotated[str | None, typer.Option(metavar="PLAYER", help="Send it to a connected player.")]
    folder: Annotated[str | None, typer.Option(metavar="DIR", help="Or write it into this folder.")]
    schedule: Annotated[
        str | None,
        typer.Option(
            metavar="WHEN",
            help='Such as "daily 06:30", "mon,thu", "weekends", "every 6 hours" or "never". '
            "By default, daily at 05:00.",
        ),
    ]
    daily: Annotated[
        bool | None,
        typer.Option("--daily/--single", help="The daily mixes, as NAME 1 and so on, or one mix."),
    ]
    format: Annotated[
        str | None, typer.Option(metavar="KIND", help="m3u8, the default; m3u, pls, xspf or jspf.")
    ]
    relative: Annotated[
        bool | None, typer.Option("--relative/--absolute", help="Paths relative to the folder.")
    ]
    path_prefix: options.PathPrefixOption


@app.callback(invoke_without_command=True)
def _list_by_default(
    context: typer.Context,
    listener: options.ListenerOption = None,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    context.obj = home or context.obj
    if context.invoked_subcommand is None:
        list_saved(context, listener, None, as_json)
    elif listener or as_json:
        raise InputError(f"Put --listener and --json after {context.invoked_subcommand}.")


@app.command("list")
def list_saved(
    context: typer.Context,
    listener: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose. By default, everyone's.")
    ] = None,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Show each saved mix, its next turn, and its last result."""
    with options.open_library(context, home) as library:
        mixes = library.saved_mixes(listener).list(everyones=listener is None)
    if as_json:
        show_json({"saved": [saved.model_dump(mode="json") for saved in mixes]})
    elif mixes:
        headers = ("Listener", "To", "Schedule", "Next", "Last")
        show_table([Column("Name", style="bold"), *map(Column, headers)], list(map(_row, mixes)))
    else:
        show("No mix is saved. Add one: tunehelm saved add NAME --folder DIR")


@app.command(context_settings=_PASSING_ON)
@taking(Plan)
def add(
    context: typer.Context,
    name: Name,
    *,
    listener: options.ListenerOption = None,
    home: options.HomeOption = None,
) -> None:
    """Save a mix and make it now. After NAME come any seeds and options of `mix`, or `daily`."""
    fields = _plan_fields(context)
    fields["request"] = _request(context, fields.get("daily", False))
    with options.open_library(context, home, bars := Bars()) as library:
        _finish(library, library.saved_mixes(listener).add(name, **fields), bars)
    tell("`tunehelm serve` keeps to schedules, and so does `tunehelm refresh` from cron.")


@app.command(context_settings=_PASSING_ON)
@taking(Plan)
def edit(
    context: typer.Context,
    name: Name,
    rename: Annotated[str | None, typer.Option(metavar="NAME", help="A new name.")] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="First drop its seeds, sliders and rules.")
    ] = False,
    *,
    listener: options.ListenerOption = None,
    home: options.HomeOption = None,
) -> None:
    """Change what is given, as for `add`, and keep the rest."""
    given = _plan_fields(context)
    with options.open_library(context, home, bars := Bars()) as library:
        own = library.saved_mixes(listener)
        old = own.find(name).plan
        is_daily = given.get("daily", old.daily)
        afresh = reset or is_daily != old.daily
        kept = {name: it for name, it in old.request.items() if name == "method" or not afresh}
        request = laid_over(kept, _request(context, is_daily))
        changes = given | {"name": rename or old.name, "request": request}
        _finish(library, own.edit(name, **changes), bars)


@app.command()
def refresh(
    context: typer.Context,
    name: Name,
    listener: options.ListenerOption = None,
    home: options.HomeOption = None,
) -> None:
    """Make one saved mix again now."""
    with options.open_library(context, home) as library:
        refreshed = library.refresh_saved(library.saved_mixes(listener).find(name).id)
    report(refreshed)


@app.command()
def remove(
    context: typer.Context,
    name: Name,
    listener: options.ListenerOption = None,
    home: options.HomeOption = None,
) -> None:
    """Stop refreshing a mix. Its playlist stays where it is."""
    with options.open_library(context, home) as library:
        plan = library.saved_mixes(listener).remove(name).plan
    show(f"Removed {plan.name}. Its playlist is still in {plan.to or plan.folder}.")


def _plan_fields(context: typer.Context) -> dict[str, Any]:
    if context.params["name"].startswith("--"):
        raise InputError("Give the saved mix's name first, and then the options.")
    given = {name: it for name in Plan.__annotations__ if (it := context.params[name]) is not None}
    return given | {name: _whole_path(given[name]) for name in given.keys() & {"folder"}}


def _request(context: typer.Context, is_daily: bool) -> dict[str, Any]:
    holder = typer.Typer(add_completion=False)
    holder.command()(daily_command.run if is_daily else mix_command.run)
    name = f"tunehelm {'daily' if is_daily else 'mix'}"
    parsed: Any = typer.main.get_command(holder).make_context(name, list(context.args))
    if any(parsed.params.get(name) for name in ("output", "batch", "ray", "as_json", "name")):
        raise InputError("A saved mix goes to --to or --folder, under its own name.")
    if is_daily:
        return given_fields(parsed, DailyRequest)
    fields = given_fields(parsed, MixRequest)
    if seeds := fields.get("seeds"):  # a schedule runs in another working folder
        fields["seeds"] = [_whole_path(it) if os.path.isfile(it) else it for it in seeds]  # noqa: PTH113
    return fields | ({"steer": steer} if (steer := given_fields(parsed, Steer)) else {})


def _whole_path(path: str) -> str:
    return str(typed_path(path).absolute())


def _finish(library: Library, saved: "SavedMix", bars: Bars) -> None:
    refreshed = library.refresh_saved(saved.id) if saved.is_due else None
    bars.clear()
    show(f"Saved {saved.plan.name}, with the schedule {saved.plan.schedule}.")
    if refreshed:
        report(refreshed)


def _row(saved: "SavedMix") -> list[str]:
    plan = saved.plan
    last = (
        f"{local_time(saved.refreshed_at)}, {saved.tracks:,} tracks" if saved.refreshed_at else ""
    )
    return [
        plan.name,
        saved.listener,
        plan.to or plan.folder or "",
        plan.schedule,
        "now" if saved.is_due else local_time(saved.due_at),
        f"Failed: {saved.error}" if saved.error else last,
    ]
