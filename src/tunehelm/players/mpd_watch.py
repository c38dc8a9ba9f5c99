"""Telling how each song ended. MPD reports only what is playing now."""

from typing import Literal, NamedTuple, Self

from tunehelm.players.fields import Json, number

# A song that is left this near its end was finished: seconds, or a share of a short song.
END_SECONDS, END_SHARE = 3.0, 0.2
# After so long without a look, as when this machine slept, nothing can be told.
BLIND_SECONDS = 30.0


class Moment(NamedTuple):
    """MPD's status, at a time on a steady clock."""

    time: float
    state: str  # play, pause or stop
    song: str  # the id of its entry in the queue, or empty
    place: int
    elapsed: float
    duration: float  # 0 for a stream
    crossfade: float
    is_random: bool
    has_error: bool

    @classmethod
    def of(cls, status: Json, time: float) -> Self:
        return cls(
            time,
            status["state"],
            status.get("songid", ""),
            int(status.get("song", -1)),
            number(status.get("elapsed")),
            number(status.get("duration")),
            number(status.get("xfade")),
            status.get("random") == "1",
            "error" in status,
        )


class Ending(NamedTuple):
    song: str
    outcome: Literal["finish", "skip", "unplayable"]
    seconds_heard: float


class Watch:
    """A pause, a seek, a stop and a step back end nothing."""

    def __init__(self) -> None:
        self._last: Moment | None = None
        self._heard = 0.0

    def see(self, now: Moment) -> Ending | None:
        last, self._last = self._last, now
        if last is None or last.state == "stop" or now.time - last.time > BLIND_SECONDS:
            self._heard = 0.0
            return None
        played = now.time - last.time if last.state == "play" else 0.0
        self._heard += played
        outcome = _outcome(last, now, last.elapsed + played)
        ending = Ending(last.song, outcome, self._heard) if outcome else None
        if ending or now.song != last.song:
            self._heard = 0.0
        return ending


def _outcome(
    last: Moment, now: Moment, reached: float
) -> Literal["finish", "skip", "unplayable"] | None:
    if not last.duration:
        return None
    margin = min(END_SECONDS, END_SHARE * last.duration)
    is_at_end = reached >= last.duration - min(margin + last.crossfade, last.duration / 2)
    if now.song == last.song:
        # On repeat, or in single mode, the song starts again or stops where it ended.
        starts_over = now.elapsed < margin + last.crossfade and now.elapsed < last.elapsed
        return "finish" if is_at_end and starts_over else None
    if is_at_end:
        return "finish"
    if now.has_error:
        return "unplayable"
    went_back = now.place < last.place and not now.is_random
    return None if now.state == "stop" or went_back else "skip"
