"""The Python calls' rows of `timings.py`. Those that take long are timed as their commands."""

import os
import time
from functools import partial
from itertools import cycle

from costs import warm
from timings_bench import Bench, Rows

from tunehelm import Library
from tunehelm.mixing.radio_schema import Feedback

MIX_PATIENCE_SECONDS = 12
STATION = {
    "minutes": 60,
    "artist_separation": 60,
    "quotas": ["at least 2 an hour where year>=2015"],
}


def calls(bench: Bench) -> Rows:
    timed = partial(warm, pid=os.getpid())
    with Library.open(bench.home) as library:
        mix = partial(library.mix, method=bench.method)
        for name, call in {
            "ids": lambda: mix(bench.ids()),
            "words": lambda: mix(bench.words()),
            "a listener": lambda: mix(listener=bench.listener()),
        }.items():
            yield f"`Library.mix` of {name}", timed(call, patience=MIX_PATIENCE_SECONDS)
        for name, call in _others(bench, library).items():
            yield name, timed(call)


def _others(bench: Bench, library: Library) -> dict:
    method, listener = {"method": bench.method}, bench.listener
    mix = partial(library.mix, **method)
    radio, outcomes = library.radio(bench.ids(1), **method), cycle(["finish", "finish", "skip"])
    made, file = mix(bench.ids()), bench.folder / "mix.xspf"

    def open_and_mix() -> None:
        with Library.open(bench.home) as other:
            other.mix(bench.ids(), **method)

    def ban_and_lift() -> None:
        (id_,) = bench.ids(1)
        library.ban("track", id_, listener="u2")
        library.unban("track", id_, listener="u2")

    def feedback() -> None:
        library.feedback(Feedback(track_id=bench.ids(1)[0], outcome="finish"), listener())

    def count_again() -> None:
        feedback()
        library.status()

    return {
        "`mix` with three sliders": lambda: mix(
            bench.ids(), steer={"smooth": 0.5, "popular": -0.5, "recent": 0.5}
        ),
        "`mix` with filters": lambda: mix(bench.ids(), min_year=1990, where=["tempo>=110"]),
        "`mix` of an artist": lambda: mix(f"artist:{bench.track()['artists'][0]}"),
        "`mix`, `discover`": lambda: mix(listener=listener(), preset="discover"),
        "`mix` toward a track": lambda: mix(bench.ids(1), toward=bench.ids(1)[0]),
        "`mix` of a station's hour": lambda: mix(bench.ids(1), now=time.time(), **STATION),
        "`mix` along a curve": lambda: mix(bench.ids(1), curve="peak"),
        "`Library.open` and one `mix`": open_and_mix,
        "`Library.next`": lambda: library.next(bench.ids(), **method),
        "`Library.similar`": lambda: library.similar(bench.ids(1), **method),
        "`Library.reorder` of 50": lambda: library.reorder(bench.ids(50), **method),
        "`Library.daily`": lambda: library.daily(listener=listener(), **method),
        "`Library.radio`": lambda: library.radio(bench.ids(1), **method),
        "`Radio.next` and `feedback`": lambda: radio.feedback(radio.next().id, next(outcomes)),
        "`Library.feedback`": feedback,
        "`Library.ban` and `unban`": ban_and_lift,
        "`Library.write_playlist`": lambda: library.write_playlist(made, file),
        "`Library.status`": library.status,
        "`Library.status` after a listen": count_again,
        "`Library.matches`": library.matches,
    }
