"""One radio in memory: a walk with no end, which leans on what its listener does."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Ints, best
from tunehelm.errors import MissingDataError
from tunehelm.mixing.learner import Learner
from tunehelm.mixing.method import Method
from tunehelm.mixing.mixer import Start
from tunehelm.mixing.plays import Play
from tunehelm.mixing.radio_rules import RadioRules
from tunehelm.mixing.repeats import Repeats
from tunehelm.mixing.steering import sliders_of
from tunehelm.mixing.walk import Lean, Step, Walk

KEPT_PLAYS = 400
# When it is rebuilt, a radio steps its method through this many of its latest plays.
RETRACED = 60
# The tracks that count as near the seeds: this share of the eligible ones, up to a number.
NEAR_SHARE, MOST_NEAR = 0.1, 600
# When the seeds have lost their hold, the choice is among this many landmarks, one in so many of
# the tracks near the seeds, and the learner's leads.
SCOUTS, NEAR_STRIDE = 800, 4
LANDMARKS = 1000  # from which a session draws its scouts
TIRED_OF = -1.0  # a long-term leaning, as log-odds
# Spacing that no candidate keeps widens the choice to the whole library. A sample serves.
MOST_CANDIDATES = 5000
# The learner's gain dwarfs taste's, so taste need only choose among its best.
SHORTLIST = 64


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
        self._scouts = self._choose_scouts()
        self._repeats = Repeats(method.atlas, start.context.history, self._rules)
        self.plays = list(plays[-KEPT_PLAYS:])
        for play in self.plays:
            self._rules.record(play.track)
            self._bar_if_due(play)
        self._retrace()
        self._queue: list[Step] = []
        self._ahead: Station | None = None  # this station at the end of the queue

    def next(self) -> Step:
        self._catch_up()
        step = self._queue.pop(0) if self._queue else self._choose()
        if not self._queue:
            self._ahead = None
        self._record(step.track)
        return step

    def follow(self, track: int) -> None:
        """Take as the next track one that a twin in another process chose."""
        self._catch_up()
        self._queue, self._ahead = [], None
        self._record(track)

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

    def _record(self, track: int) -> None:
        self._rules.record(track)
        self.plays = [*self.plays[1 - KEPT_PLAYS :], Play(track)]
        self._unheard += 1

    def _choose_scouts(self) -> Ints:
        """Landmarks to try after skips: others in each session, and none that is often skipped."""
        atlas, context = self._method.atlas, self._start.context
        landmarks = atlas.landmarks if atlas else self._rules.eligible[:0]
        scouts = landmarks[self._rules.admitted.take(landmarks)][:LANDMARKS]
        if person := context.person_in(self._method.data):
            scouts = scouts[person.leanings.take(scouts) > TIRED_OF]
        return np.random.default_rng(self._seed).permutation(scouts)[:SCOUTS]

    def _bar_if_due(self, play: Play) -> None:
        if play.ending == "unplayable" or play.rating == "dislike":
            self._rules.bar(play.track)

    def _retrace(self) -> None:
        self._walk, atlas = copy(self._opening), self._method.atlas
        self._learner = atlas and Learner.of(
            atlas, self._method.data.catalog, self._start.context.history
        )
        self._nearest = self._nearest_to_seeds()
        self._unheard = len(self.plays)

    def _nearest_to_seeds(self) -> Ints:
        pool, count = self._walk.pool, min(int(NEAR_SHARE * len(self._rules.eligible)), MOST_NEAR)
        return pool[best(self._walk.anchor.take(pool), count + 1)]

    def _catch_up(self) -> None:
        """Learn from the latest plays. That waits until now, since feedback follows `next`."""
        walk = self._walk
        walk.rules = self._rules
        for age in range(self._unheard, 0, -1):
            play = self.plays[-age]
            if self._learner:
                self._learner = self._learner.after(play, play.track in self._nearest)
            if play.is_welcome:
                walk.previous = play.track
            is_lesson = play.is_welcome or (play.weight and not self._learner)
            if is_lesson and (age <= RETRACED or not walk.settled):
                walk.hear(play.track, play.outcome)
            if walk.has_history and not walk.settled and len(self._rules.eligible):
                walk.survey()
                self._nearest = self._nearest_to_seeds()
        self._unheard = 0

    def _choose(self) -> Step:
        latest = [number for it in self.plays[-2:] for number in (it.track, it.is_welcome)]
        self._walk.rng = np.random.default_rng([self._seed, len(self.plays), *latest])
        if not len(allowed := self._rules.allowed(self._candidates())):
            raise MissingDataError(
                "Nothing is left to play: every track was disliked or would not play. "
                "Check that the files are in place, and start a new radio."
            )
        return self._walk.follow(*self._leaning(allowed))

    def _leaning(self, tracks: Ints) -> tuple[Ints, Lean]:
        """The tracks that are worth scoring, and what the listener's feedback says of them."""
        learner, walk = self._learner, self._walk
        if learner:
            tracks = tracks[:: len(tracks) // MOST_CANDIDATES + 1]
        lean = learner.lean(tracks) if learner else Lean(hold=self._is_calm)
        lifts = lean.lifts - self._repeats.costs(tracks, self.plays, lean.hold)
        if learner and learner.is_stirred and not walk.is_steered:
            kept = np.sort(best(lifts + lean.hold * walk.anchor.take(tracks), SHORTLIST))
            tracks, lifts = tracks[kept], lifts[kept]
        if learner:
            lifts += learner.planned(tracks)
        return tracks, lean._replace(lifts=lifts)

    @property
    def _is_calm(self) -> bool:
        return all(play.outcome == "finish" for play in self.plays)

    def _candidates(self) -> Ints:
        """The seeds' pool and, once the listener has stirred, ways out of it."""
        pool = self._walk.pool
        if not self._learner:
            return pool if self._is_calm else self._rules.eligible
        if not self._learner.is_stirred or len(pool) >= len(self._rules.eligible):
            return pool
        leads = self._learner.leads(self._rules.admitted)
        wide = [self._scouts, self._nearest[::NEAR_STRIDE]] if self._learner.is_loose else [pool]
        merged = np.sort(np.concatenate([*wide, *leads]))
        return merged[np.append(True, merged[1:] != merged[:-1])]

    def _fork(self) -> Self:
        twin = copy(self)
        twin._rules, twin._walk, twin._queue = self._rules.fork(), copy(self._walk), []
        return twin
