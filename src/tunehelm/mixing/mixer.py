"""Answer a request with a fitted method."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from tunehelm.catalog.arrays import Ints, best, log_softmax
from tunehelm.catalog.dataset import NOBODY, Dataset
from tunehelm.catalog.lately import Lately
from tunehelm.mixing.aired import Airing, plays_of
from tunehelm.mixing.course import Course
from tunehelm.mixing.day import Day
from tunehelm.mixing.day_rules import DayRules, RuleError
from tunehelm.mixing.filters import Filters
from tunehelm.mixing.journey import destination
from tunehelm.mixing.listeners import find_listener
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.own_steer import own_steer
from tunehelm.mixing.picks import pick_of
from tunehelm.mixing.presets import preset_named, with_preset
from tunehelm.mixing.request import MAX_LENGTH, Mix, MixRequest, NextRequest, Request, Steer
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.seeds import Seeds, resolve_seeds
from tunehelm.mixing.steering import sliders_of
from tunehelm.mixing.walk import Step, Walk

# Further down a ranking, a reason would cost more time than the ranking itself.
EXPLAINED = 20
# With no seeds, taste follows this many of the tracks just played.
FOLLOWED = 20
# A station's mix in which a rule yields is drawn again: this often, and up to this many tracks.
MOST_ATTEMPTS, ATTEMPTED_TRACKS = 10, 4000


@dataclass(frozen=True)
class Start:
    """What a mix or a radio begins with."""

    request: MixRequest  # with its preset filled in
    context: Context
    seeds: Seeds
    filters: Filters
    steer: Steer
    notes: list[str]
    rng: np.random.Generator
    before: list[Airing]  # what the rules look back on: the tracks just played, or else the seeds


def prepare(method: Method, request: MixRequest, lately: Lately | None = None) -> Start:
    data, request = method.data, with_preset(request)
    rng = np.random.default_rng(request.seed)
    context, seeds = _situation(data, request, lately, time.time(), rng)
    played, unknown = plays_of(data.catalog, request.played, context.time)
    if not (request.is_led or request.rested_days or request.steer.familiar < 0):
        context = replace(context, current_taste=True)
    ends = [destination(data, request.toward)[0]] if request.toward else []
    filters = Filters.of(data, request, context, seeds, ends)
    if played and not request.seeds:
        latest = np.array([play.track for play in played[-FOLLOWED:]], np.int64)
        context, seeds = replace(context, history=latest), Seeds(latest, latest)
    steer, notes = request.steer, seeds.notes + unknown
    if request.preset and preset_named(request.preset).estimated:
        steer, note = own_steer(method, context, seeds, filters, request, rng)
        notes = [*notes, note]
    before = played or [Airing(track, np.nan) for track in seeds.played.tolist()]
    return Start(request, context, seeds, filters, steer, notes, rng, before)


def make_mix(method: Method, request: MixRequest, lately: Lately | None = None) -> Mix:
    start = prepare(method, request, lately)
    if request.now or request.is_for_station:
        return _on_the_clock(method, start)
    return mix_from(method, start)


def mix_from(method: Method, start: Start, rules: Rules | None = None) -> Mix:
    data, context = method.data, start.context
    rules = rules or Rules(data, start.request, start.seeds.played, start.filters)
    course = Course.of(method, start.request, context, rules)
    sliders, notes = sliders_of(start.steer, method, context, rules.eligible)
    walk = Walk(method, context, start.seeds, rules, sliders, start.rng, guide=course)
    steps = _around_pins(walk, rules) if isinstance(rules, DayRules) else iter(walk)
    picks = [pick_of(method, *step) for step in (course.follow(steps) if course else steps)]
    notes += [note for it in sliders for note in it.notes(rules.eligible, len(picks))]
    notes += course.notes() if course else []
    return Mix(tracks=picks, notes=start.notes + notes + rules.notes() + method.notes())


def _on_the_clock(method: Method, start: Start) -> Mix:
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
        yield rules, mix_from(method, start, rules)
        if not (request.is_for_station and rules.faults()):
            return


def _around_pins(walk: Walk, rules: DayRules) -> Iterator[Step]:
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


def deliver(method: Method, context: Context, **fields: Any) -> Ints:
    """The tracks of the mix that a user would get after `context`, given a request's `fields`."""
    ids, listeners = method.data.catalog.ids, method.data.listeners
    request = MixRequest(
        seeds=[ids[track] for track in context.history[-MAX_LENGTH:]],
        listener=None if context.listener == NOBODY else listeners[context.listener],
        now=None if np.isnan(context.time) else datetime.fromtimestamp(context.time, UTC),
        **fields,
    )
    return np.array([ids.find(pick.id) for pick in make_mix(method, request).tracks], int)


def rank_next(method: Method, request: NextRequest, lately: Lately | None = None) -> Mix:
    data = method.data
    # With no time given, the plain ranking is the same at every hour.
    context, seeds = _situation(data, request, lately, np.nan, np.random.default_rng(0))
    state = method.start(context)
    known = data.catalog.known
    taste = log_softmax(method.scores(state, known))
    top = best(taste, request.top)
    picks = []
    for rank, place in enumerate(top[np.argsort(-taste[top], kind="stable")]):
        track = int(known[place])
        reason = method.reason(state, track) if rank < EXPLAINED else None
        picks.append(pick_of(method, track, taste[place], reason or ""))
    return Mix(tracks=picks, notes=seeds.notes + method.notes())


def _situation(
    data: Dataset, request: Request, lately: Lately | None, clock: float, rng: np.random.Generator
) -> tuple[Context, Seeds]:
    lately = lately or Lately()
    listener = find_listener(data, request.listener, may_be_new=lately.is_stored)
    now = request.now.timestamp() if request.now else clock
    asker = Context(np.zeros(0, np.int64), listener, now, lately)
    asker = replace(asker, person=asker.person_in(data))
    seeds = resolve_seeds(data, request.seeds, asker, rng)
    return replace(asker, history=seeds.history), seeds
