"""`tunehelm radio`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tunehelm.cli import options, pushing
from tunehelm.cli.dates import local_time
from tunehelm.cli.option_groups import given_fields, taking
from tunehelm.cli.radio_console import Console
from tunehelm.cli.radio_input import KEYS_HELP, LINES_HELP
from tunehelm.cli.radio_mpd import play_on
from tunehelm.cli.radio_speaker import Speaker
from tunehelm.cli.rule_options import Rules
from tunehelm.cli.slider_options import Sliders
from tunehelm.cli.terminal import Bars, Column, show_json, show_table, tell
from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.mixing.presets import with_preset
from tunehelm.mixing.radio_schema import RadioRequest
from tunehelm.mixing.request import Steer

if TYPE_CHECKING:
    from tunehelm.services.radio import Radio

EPILOG = f"{KEYS_HELP}\n\nFrom a pipe, nothing is played. {LINES_HELP}\n\n" + options.examples(
    'tunehelm radio "miles davis so what" --smooth 0.5',
    "tunehelm radio --resume last",
    "tunehelm radio --on mpd",
    "printf 'skip\\nskip 20\\nfinish\\n' | tunehelm radio t1 --json",
)


@taking(Sliders, Rules)
def run(
    context: typer.Context,
    seeds: options.SeedsArgument = None,
    listener: options.ListenerOption = None,
    resume: Annotated[
        str | None, typer.Option(metavar="ID", help='Go on with an earlier radio, or the "last".')
    ] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the latest radios.")] = False,
    player: Annotated[
        str | None,
        typer.Option("--on", metavar="PLAYER", help="Play on a connected MPD, through its queue."),
    ] = None,
    audio: Annotated[bool, typer.Option(help="Play files through mpv or ffplay.")] = True,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same number gives the same draws.")
    ] = None,
    method: options.MethodOption = None,
    home: options.HomeOption = None,
    *,
    as_json: options.JsonOption = False,
) -> None:
    """Play a radio that learns from each skip."""
    steer = Steer(**given_fields(context, Steer))
    request = RadioRequest(**given_fields(context, RadioRequest), steer=steer)
    with_preset(request)  # a wrong name is refused before any training
    bars = Bars()
    with options.open_library(context, home, bars) as library:
        if list_:
            _list(library, listener, as_json)
            return
        pushing.check_login(context, library)
        radio = _resumed(library, resume, request) if resume else library.start_radio(request)
        bars.clear()
        for note in radio.state().notes:
            tell(f"Note: {note}")
        try:
            if player:
                play_on(library, radio, player, as_json)
            else:
                _play_here(radio, audio, as_json)
        finally:
            tell(f"To go on: tunehelm radio --resume {radio.id}")


def _play_here(radio: "Radio", audio: bool, as_json: bool) -> None:
    if not sys.stdin.isatty():
        Console(radio, as_json=as_json).follow_lines()
        return
    speaker = Speaker.find() if audio else None
    if audio and not speaker:
        tell("Note: Install mpv or ffplay to hear the tracks.")
    Console(radio, as_json=as_json, speaker=speaker).follow_keys()


def _resumed(library: Library, id_: str, request: RadioRequest) -> "Radio":
    if request.model_fields_set - {"listener", "steer", "player"}:
        raise InputError("A resumed radio keeps its seeds and rules. Give --resume only sliders.")
    if id_ == "last":
        if not (latest := library.radios(request.listener or "", 1)):
            raise InputError("This listener has no radio to go on with. Leave out --resume.")
        id_ = latest[0].id
    radio = library.resume_radio(id_)
    if request.steer.model_fields_set:
        radio.steer(request.steer)
    return radio


def _list(library: Library, listener: str | None, as_json: bool) -> None:
    radios = library.radios(listener)
    if as_json:
        show_json([radio.model_dump(mode="json") for radio in radios])
        return
    if not radios:
        tell("There is no radio yet. Start one: tunehelm radio")
    show_table(
        [Column("Id"), Column("Listener"), Column("Last used"), Column("Seeds")],
        [[it.id, it.listener, local_time(it.last_used), ", ".join(it.seeds)] for it in radios],
    )
