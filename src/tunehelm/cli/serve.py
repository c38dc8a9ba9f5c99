"""`tunehelm serve`."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import show, tell
from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.paths import typed_path
from tunehelm.web import rates
from tunehelm.web.address import PORT, Address, is_loopback, remember_url

MOST_WORKERS = 64

EPILOG = options.examples(
    "tunehelm serve",
    "tunehelm serve --workers 4",
    f"tunehelm serve --public-url http://nas.local:{PORT}",
    "tunehelm serve --public-url https://example.org/music",
)


def run(
    context: typer.Context,
    host: Annotated[
        str | None, typer.Option(metavar="H", help="Where to listen. By default on loopback.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help=f"By default {PORT}; 0 takes a free one."),
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="TUNEHELM_PUBLIC_URL",
            help="The address that browsers use: this machine's name and port on the LAN, or a "
            "reverse proxy's, with any sub-path.",
        ),
    ] = None,
    music: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR",
            help="Let tracks that are sent over HTTP have paths in DIR, as well as in the folders "
            "that were imported.",
        ),
    ] = None,
    rate_limit: Annotated[
        int,
        typer.Option(metavar="N", min=1, help="Requests a second, for each listener or service."),
    ] = rates.PER_SECOND,
    refresh_minutes: Annotated[
        int,
        typer.Option(
            "--refresh-every",
            metavar="MINUTES",
            min=0,
            help="How often to rescan, sync and analyse. 0 for never.",
        ),
    ] = 60,
    workers: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=1,
            max=MOST_WORKERS,
            envvar="TUNEHELM_WORKERS",
            help="Processes that answer requests. For many listeners, give one for each core.",
        ),
    ] = 1,
    method: options.MethodOption = None,
    home: options.HomeOption = None,
) -> None:
    """Serve the web player and the HTTP API, and print a link that signs you in."""
    serve(
        home or context.obj,
        host=host,
        port=port,
        public_url=public_url,
        method=method or "default",
        rate_limit=rate_limit,
        workers=workers,
        refresh_minutes=refresh_minutes,
        music_folders=tuple(map(_folder, music or [])),
    )


def serve(
    home: Path | None,
    *,
    host: str | None = None,
    port: int | None = None,
    public_url: str | None = None,
    **settings: Any,
) -> None:
    """Serve `home` until the process is told to stop."""
    from tunehelm.web.server import Server
    from tunehelm.web.serving import Settings

    with Library.open(home) as library:
        server = Server(library, Address.of(host, port, public_url), Settings(**settings))
        address = server.address
        remember_url(library.home, server.url)
        tell(f"Serving {library.home} on {address.host}, port {address.port}. Ctrl-C stops it.")
        if not is_loopback(address.host) and server.url.startswith("http:"):
            tell("Other machines can connect, without encryption. Use it on a network you trust.")
        if _output_is_the_journal():
            tell("For a link that signs you in, run: tunehelm token me --link")
        else:
            tell("This link signs you in. Keep it to yourself: it works for a day.")
            show(server.link())
        # Uvicorn raises the signal again once it has stopped, which would skip the cleaning up.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        server.run()


def _output_is_the_journal() -> bool:
    """systemd names the stream by its device and inode. A link must not be logged there."""
    if "JOURNAL_STREAM" not in os.environ:
        return False
    output = os.fstat(1)
    return os.environ["JOURNAL_STREAM"] == f"{output.st_dev}:{output.st_ino}"


def _folder(path: Path) -> Path:
    folder = Path(os.path.abspath(typed_path(path)))  # noqa: PTH100
    if not folder.is_dir():
        raise InputError(f"--music {path} is not a folder. Check the path.")
    return folder
