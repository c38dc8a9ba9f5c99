"""A radio in a terminal: it shows each track, plays it if it can, and obeys the listener."""

import sys
import time
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from tunehelm.cli.radio_input import KEYS_HELP, LINES_HELP, keys_to
from tunehelm.cli.radio_speaker import Speaker
from tunehelm.cli.terminal import show, show_json, tell
from tunehelm.errors import InputError
from tunehelm.mixing.request import Pick, Steer

if TYPE_CHECKING:
    from tunehelm.services.radio import Radio

SLIDER_NUDGE = 0.25
# So many files in a row are not at fault: the disk is away, or there is no sound device.
MOST_FAILURES = 5


class Ended(NamedTuple):
    track: Pick
    fault: str | None


class Console:
    def __init__(self, radio: "Radio", *, as_json: bool, speaker: Speaker | None = None) -> None:
        self._radio, self._as_json, self._speaker = radio, as_json, speaker
        self._events: SimpleQueue[str | Ended] = SimpleQueue()
        self._started: float | None = None  # of the sound, if there is any
        self._failures = 0

    def follow_lines(self) -> None:
        self._advance()
        for line in sys.stdin.buffer:
            command = line.decode(errors="replace").strip().lower()
            if command == "quit":
                return
            if command:
                self._obey(command)

    def follow_keys(self) -> None:
        tell(KEYS_HELP)
        with keys_to(self._events.put):
            try:
                self._advance()
                while (event := self._events.get()) != "quit":
                    if isinstance(event, str):
                        self._obey(event)
                    elif event.track is self._track:
                        self._on_end(event.fault)
            finally:
                self._silence()

    def _obey(self, command: str) -> None:
        """A wrong command gets a message, and the radio plays on."""
        try:
            moves_on = self._act(*command.split())
        except InputError as error:
            tell(f"Error: {error}")
        else:
            if moves_on:
                self._failures = 0
                self._advance()

    def _act(self, *words: str) -> bool:
        """Whether the track is over."""
        radio, id_ = self._radio, self._track.id
        heard = None if self._started is None else 1000 * (time.monotonic() - self._started)
        match words:
            case ["finish"]:
                radio.feedback(id_, "finish")
            case ["skip"]:
                radio.feedback(id_, "skip", ms_played=heard)
            case ["skip", seconds]:
                radio.feedback(id_, "skip", ms_played=1000 * _number(seconds))
            case ["dislike"]:
                radio.feedback(id_, "dislike")
                radio.feedback(id_, "skip", ms_played=heard)
            case ["unplayable"]:
                radio.pass_over(id_)
            case _:
                self._act_in_place(*words)
                return False
        return True

    def _act_in_place(self, *words: str) -> None:
        match words:
            case ["like"]:
                self._radio.feedback(self._track.id, "like")
                tell("Liked.")
            case ["upcoming"]:
                self._show_upcoming()
            case ["help"]:
                tell(KEYS_HELP if sys.stdin.isatty() else LINES_HELP)
            case ["more" | "less" as way, slider] if slider in Steer.model_fields:
                nudge = SLIDER_NUDGE if way == "more" else -SLIDER_NUDGE
                self._steer(slider, round(getattr(self._radio.state().steer, slider) + nudge, 2))
            case [slider, value] if slider.replace("-", "_") in Steer.model_fields:
                self._steer(slider.replace("-", "_"), _number(value))
            case _:
                raise InputError(f"{' '.join(words)[:40]!r} is no command. {LINES_HELP}")

    def _steer(self, slider: str, value: float) -> None:
        self._radio.steer(Steer(**{slider: value}))
        tell(f"From the next track, {slider} is {value:g}.")

    def _on_end(self, fault: str | None) -> None:
        if fault is None:
            self._failures = 0
            self._radio.feedback(self._track.id, "finish")
        elif (failures := self._failures + 1) == MOST_FAILURES:
            raise InputError(
                f"{failures} tracks in a row would not play: {fault}. "
                "Check the files and the sound device, or add --no-audio."
            )
        else:
            self._failures = failures
            tell(f"Passed over: {fault}.")
            self._radio.pass_over(self._track.id)
        self._advance()

    def _advance(self) -> None:
        self._silence()
        track = self._track = self._radio.next()
        if self._as_json:
            show_json(track.model_dump())
        else:
            show(f"{_named(track)}  ({track.reason})")
        if self._speaker and track.path:
            self._started = time.monotonic()
            self._speaker.play(track, lambda fault: self._events.put(Ended(track, fault)))

    def _silence(self) -> None:
        self._started = None
        if self._speaker:
            self._speaker.stop()

    def _show_upcoming(self) -> None:
        tracks = self._radio.upcoming()
        if self._as_json:
            show_json({"upcoming": [track.model_dump() for track in tracks]})
        else:
            for number, track in enumerate(tracks, 1):
                show(f"  {number}. {_named(track)}")


def _named(track: Pick) -> str:
    return " - ".join(filter(None, [", ".join(track.artists), track.title or track.id]))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{text[:40]!r} is no number. {LINES_HELP}") from None
