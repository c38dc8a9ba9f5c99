"""One radio in memory: a walk with no end, which leans on what its listener does."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from tunehelm.errors import MissingDataError
from tunehelm.mixing.method import Method
from tunehelm.mixing.mixer import Start
from tunehelm.mixing.plays import Play
from tunehelm.mixing.radio_rules import RadioRules
from tunehelm.mixing.steering import sliders_of
from tunehelm.mixing.walk import Lean, Step, Walk

KEPT_PLAYS = 400
# When it is rebuilt, a radio steps its method through this many of its latest plays.
RETRACED = 60


class Station:
    """Its state follows from its start and its `plays` alone, and so does each random draw."""

    def __init__(self, method: Method, start: Start, plays: Sequence[Play] = ()) -> None:
        self._method, self._start = method, start
        self._rules = RadioRules(method.data, start.request, start.seeds.played, start.filters)
        if not len(self._rules.eligible):
            raise MissingDataError(f"Nothing can play: {start.filters.account()}.")
        sliders, self._idle = sliders_of(start.steer, method, start.context, self._rules.eligible)
        self._opening = Walk(method, start.context, start.seeds, self._rules, sliders, start.rng)
        self._opening.survey()
        self._seed = start.request.seed or int(start.rng.integers(2**31))
        self.plays = list(plays[-KEPT_PLAYS:])
        for play in self.plays:
            self._rules.record(play.track)
            self._bar_if_due(play)
        self._retrace()
        self._queue: list[Step] = []
        self._ahead: Self | None = None  # this station at the end of the queue

    def next(self) -> Step:
        self._catch_up()
        step = self._queue.pop(0) if self._queue else self._choose()
        if not self._queue:
            self._ahead = None
        self._rules.record(step.track)
        self.plays = [*self.plays[1 - KEPT_PLAYS :], Play(step.track)]
        self._unheard += 1
        return step

    def upcoming(self, count: int) -> list[Step]:
        """What `next` will give, unless feedback changes the course."""
        while len(self._queue) < count:
            self._ahead = self._ahead or self._fork()
            self._queue.append(self._ahead.next())
        return self._queue[:count]

    def revise(self, place: int, play: Play) -> None:
        """Put `play` at that place of `plays`."""
        earlier, self.plays[place] = self.plays[place], play
        if (play.liking, play.weight) == (earlier.liking, earlier.weight):
            return
        self._queue, self._ahead = [], None
        self._bar_if_due(play)
        if place < len(self.plays) - self._unheard:
            self._retrace()

    def notes(self) -> list[str]:
        return self._start.notes + self._idle + self._rules.notes() + self._method.notes()

    def _bar_if_due(self, play: Play) -> None:
        if play.ending == "unplayable" or play.rating == "dislike":
            self._rules.bar(play.track)

    def _retrace(self) -> None:
        self._walk = copy(self._opening)
        self._unheard = min(len(self.plays), RETRACED)

    def _catch_up(self) -> None:
        """Learn from the latest plays. That waits until now, since feedback follows `next`."""
        walk = self._walk
        walk.rules = self._rules
        for play in self.plays[len(self.plays) - self._unheard :]:
            if play.is_welcome:
                walk.hear(play.track, play.outcome)
                walk.previous = play.track
            if walk.has_history and not walk.settled and len(self._rules.eligible):
                walk.survey()
        self._unheard = 0

    def _choose(self) -> Step:
        walk = self._walk
        latest = [number for it in self.plays[-2:] for number in (it.track, it.is_welcome)]
        walk.rng = np.random.default_rng([self._seed, len(self.plays), *latest])
        if not len(allowed := self._rules.allowed(walk.pool)):
            raise MissingDataError(
                "Nothing is left to play: every track was disliked or would not play. "
                "Check that the files are in place, and start a new radio."
            )
        return walk.follow(allowed, Lean())

    def _fork(self) -> Self:
        twin = copy(self)
        twin._rules, twin._walk, twin._queue = self._rules.fork(), copy(self._walk), []
        return twin
