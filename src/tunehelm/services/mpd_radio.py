"""A radio that plays through MPD's queue, and shares it with whatever the listener adds."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, NamedTuple, cast

from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError
from tunehelm.mixing.radio_schema import MOST_UPCOMING, Feedback
from tunehelm.mixing.request import Pick
from tunehelm.players.mpd_watch import Ending, Moment, Watch
from tunehelm.players.protocol import LoginError, RefusedError, ServerError
from tunehelm.services.logins import find_login, offered, opened
from tunehelm.services.radio import Radio
from tunehelm.services.radio_feedback import lone_feedback
from tunehelm.store import Store

if TYPE_CHECKING:
    from tunehelm.players.mpd import Mpd

AHEAD = 4  # of its own tracks in the queue
BEHIND = 20  # that stay there once they have played
LOOK_SECONDS = 0.2
LONGEST_WAIT_SECONDS = 30.0  # between two tries to reconnect

# Called with a track that has started, or with a message.
Report = Callable[[Pick | str], object]


def play_on(
    store: Store, data: Dataset, radio: Radio, player: str, report: Report, stop: Event
) -> None:
    login = find_login(store, player, radio.listener)
    if login.kind != "mpd":
        raise InputError(f"A radio plays only on MPD. Use: tunehelm mix --to {login.name}")
    with opened(store, login) as mpd:
        feedback = partial(lone_feedback, store, data, radio.listener)
        MpdRadio(radio, cast("Mpd", mpd), offered(store, login), feedback, report).play(stop)


class _Entry(NamedTuple):
    place: int
    file: str


class MpdRadio:
    """Songs are MPD's ids of the entries in its queue."""

    def __init__(
        self,
        radio: Radio,
        mpd: "Mpd",
        offered: list[tuple[str, str]],
        keep: Callable[[Feedback], object],
        report: Report,
    ) -> None:
        """offered: each track's id and file. keep: takes feedback on the listener's own."""
        self._radio, self._mpd, self._report = radio, mpd, report
        self._keep = keep
        self._file_of, self._track_of = dict(offered), {file: id_ for id_, file in offered}
        self._watch = Watch()
        self._queue: dict[str, _Entry] = {}
        self._version = ""  # of the queue
        self._waiting: list[str] = []  # its own songs that have not started, in their order
        self._started: list[str] = []  # and those that have
        self._declined: set[str] = set()  # tracks that the listener took out, or MPD lacks
        self._playing = ("", "")  # the song and the state, at the last look
        self._is_stale = True

    def play(self, stop: Event) -> None:
        """Until `stop` is set. Whatever is playing already plays on."""
        self._top_up()
        if not self._waiting:
            raise InputError("MPD takes none of the radio's tracks. Run: tunehelm sync")
        now = Moment.of(self._mpd.call("status"), 0)
        self._report("Skip, pause and add tracks in any MPD client.")
        if now.is_random:
            self._report("Note: Turn MPD's random mode off, to hear the tracks in their order.")
        if now.state != "play":
            self._mpd.call("playid", self._waiting[0])
        while not stop.is_set():
            try:
                self._look()
                stop.wait(LOOK_SECONDS)
            except (LoginError, RefusedError):
                raise
            except ServerError as error:
                self._report(f"{error} Trying again.")
                self._reconnect(stop)

    def _look(self) -> None:
        status = self._mpd.call("status")
        now, before = Moment.of(status, time.monotonic()), self._queue
        ending = self._watch.see(now)
        self._is_stale |= ending is not None or (now.song, now.state) != self._playing
        self._playing = now.song, now.state
        if status["playlist"] != self._version:
            self._read_queue()
        if now.state != "stop" and now.song in self._waiting:
            # Before the feedback, which changes the plan that this song was part of.
            self._start(now.song)
        if ending and (entry := before.get(ending.song)):
            self._end(ending, entry.file, ending.song in self._started)
        if now.has_error:
            self._mpd.call("clearerror")
        # Not while it is stopped, when the listener may be clearing the queue for an album.
        if self._is_stale and now.state == "play":
            self._top_up()

    def _start(self, song: str) -> None:
        """Any that it was queued behind were jumped over, or would not play."""
        track = self._track_in(song)
        self._waiting.remove(song)
        self._started.append(song)
        plan = [pick.id for pick in self._radio.upcoming(self._horizon())]
        if track in plan:
            *passed, pick = [self._radio.next() for _ in range(plan.index(track) + 1)]
            for other in passed:
                self._radio.pass_over(other.id)
                self._declined.discard(other.id)
            self._report(pick)

    def _end(self, ending: Ending, file: str, is_ours: bool) -> None:
        if (track := self._track_of.get(file)) is None:
            return
        if ending.outcome == "unplayable":
            with suppress(InputError):  # if the radio did not give it, there is nothing to keep
                self._radio.pass_over(track)
            return
        heard_ms = 1000 * ending.seconds_heard
        with suppress(InputError):
            if is_ours and self._radio.feedback(track, ending.outcome, ms_played=heard_ms):
                return
        with suppress(InputError):  # the track has been forgotten since the radio began
            self._keep(Feedback(track_id=track, outcome=ending.outcome, ms_played=heard_ms))

    def _top_up(self) -> None:
        """Make its own waiting songs the radio's plan. It adds first, so MPD never runs out."""
        plan = self._plan()
        self._read_queue()
        kept = self._still_right(plan)
        unwanted = self._waiting[kept:] + self._started[:-BEHIND]
        self._is_stale = False
        for track in plan[kept:]:
            self._add(track)
        playing = self._mpd.call("status").get("songid")
        for song in unwanted:
            if song != playing:
                with suppress(RefusedError):  # the listener has just taken it out
                    self._mpd.call("deleteid", song)
                (self._waiting if song in self._waiting else self._started).remove(song)
        self._read_queue()

    def _still_right(self, plan: list[str]) -> int:
        """How many waiting songs open the plan, and have not been left behind."""
        now, kept = Moment.of(self._mpd.call("status"), 0), 0
        for song, track in zip(self._waiting, plan, strict=False):
            is_behind = self._queue[song].place < now.place and not now.is_random
            if is_behind or self._track_in(song) != track:
                break
            kept += 1
        return kept

    def _add(self, track: str) -> None:
        if (file := self._file_of.get(track)) and (song := self._mpd.enqueue(file)):
            self._waiting.append(song)
            self._queue[song] = _Entry(len(self._queue), file)
        else:
            self._decline(track)

    def _plan(self) -> list[str]:
        while (first := self._radio.upcoming(1)[0].id) in self._declined:
            self._radio.pass_over(self._radio.next().id)
            self._declined.remove(first)
        plan = [pick.id for pick in self._radio.upcoming(self._horizon())]
        return [track for track in plan if track not in self._declined][:AHEAD]

    def _horizon(self) -> int:
        return min(AHEAD + len(self._declined), MOST_UPCOMING)

    def _read_queue(self) -> None:
        version, queue = self._mpd.call("status")["playlist"], self._fetch_queue()
        for song in self._waiting:
            if song not in queue:
                self._decline(self._track_in(song))
        self._waiting = [song for song in self._waiting if song in queue]
        self._version, self._queue = version, queue

    def _fetch_queue(self) -> dict[str, _Entry]:
        songs = self._mpd.call("playlistinfo")
        return {song["id"]: _Entry(int(song["pos"]), song["file"]) for song in songs}

    def _decline(self, track: str) -> None:
        self._declined.add(track)
        self._is_stale = True

    def _track_in(self, song: str) -> str:
        return self._track_of[self._queue[song].file]

    def _reconnect(self, stop: Event) -> None:
        wait = LOOK_SECONDS
        while not stop.wait(wait):
            try:
                self._mpd.reconnect()
                queue = self._fetch_queue()
            except LoginError:
                raise
            except ServerError:
                wait = min(2 * wait, LONGEST_WAIT_SECONDS)
                continue
            # A restart gives the entries new ids. One is still ours if it holds the same place.
            song_at = {entry: song for song, entry in queue.items()}
            for own in (self._waiting, self._started):
                own[:] = [song_at[it] for song in own if (it := self._queue.get(song)) in song_at]
            self._queue, self._version, self._watch = queue, "", Watch()
            with suppress(ServerError):  # the next look will find that it is away again
                self._top_up()
            self._report("Connected to MPD again.")
            return
