"""`tunehelm radio --on mpd`."""

import signal
from threading import Event
from typing import TYPE_CHECKING

from tunehelm.cli.terminal import show, show_json, tell
from tunehelm.library import Library
from tunehelm.mixing.request import Pick

if TYPE_CHECKING:
    from tunehelm.services.radio import Radio


def play_on(library: Library, radio: "Radio", player: str, as_json: bool) -> None:
    def report(news: Pick | str) -> None:
        if isinstance(news, str):
            tell(news)
        elif as_json:
            show_json(news.model_dump())
        else:
            show(f"{', '.join(news.artists)} - {news.title}  ({news.reason})")

    stop = Event()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: stop.set())
    library.play_radio(radio, player, report=report, stop=stop)
