"""A mix that has a start time, or a station's rules."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tunehelm.mixing.day import Day
from tunehelm.mixing.day_rules import DayRules, RuleError
from tunehelm.mixing.method import Method
from tunehelm.mixing.mixer import Start, mix_from
from tunehelm.mixing.request import Mix
from tunehelm.mixing.walk import Step, Walk

# A station's mix in which a rule yields is drawn again: this often, and up to this many tracks.
MOST_ATTEMPTS, ATTEMPTED_TRACKS = 10, 4000


def mix_on_the_clock(method: Method, start: Start) -> Mix:
    request = start.request
    day = Day.of(method.data, request, start.context, start.before, start.filters)
    attempts = _attempts(method, replace(start, notes=start.notes + day.notes), day)
    rules, mix = min(attempts, key=lambda attempt: attempt[0].harm())
    if request.strict and (faults := rules.faults()):
        raise RuleError(faults, day.notes)
    *starts, end = rules.times()
    picks = [
        it.model_copy(update={"starts_at": at}) for it, at in zip(mix.tracks, starts, strict=True)
    ]
    return Mix(tracks=picks, notes=mix.notes, ends_at=end)


def _attempts(method: Method, start: Start, day: Day) -> Iterator[tuple[DayRules, Mix]]:
    """Up to the first that keeps every rule."""
    request, before = start.request, np.array([play.track for play in start.before], np.int64)
    if request.seeds and request.played:
        before = np.append(start.seeds.played, before)
    for _ in range(min(ATTEMPTED_TRACKS // request.about_tracks, MOST_ATTEMPTS) or 1):
        rules = DayRules(method.data, request, before, start.filters, day)
        yield rules, mix_from(method, start, rules, partial(_around_pins, rules))
        if not (request.is_for_station and rules.faults()):
            return


def _around_pins(rules: DayRules, walk: Walk) -> Iterator[Step]:
    steps = iter(walk)
    while True:
        if (pin := rules.take_pin()) is None:
            if step := next(steps, None):
                yield step
                continue
            if (pin := rules.take_pin(is_over=True)) is None:
                return
        walk.previous = pin
        walk.hear(pin)
        yield Step(pin, 0.0, "pinned")
