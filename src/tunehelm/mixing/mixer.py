"""Answer a request with a fitted method."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from tunehelm.catalog.arrays import Ints, best, log_softmax
from tunehelm.catalog.dataset import NOBODY, Dataset
from tunehelm.catalog.lately import Lately
from tunehelm.mixing.aired import Airing, plays_of
from tunehelm.mixing.course import Course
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
        from tunehelm.mixing.day_mix import mix_on_the_clock  # other mixes start sooner without it

        return mix_on_the_clock(method, start)
    return mix_from(method, start)


def mix_from(
    method: Method,
    start: Start,
    rules: Rules | None = None,
    steps_of: Callable[[Walk], Iterator[Step]] = iter,
) -> Mix:
    data, context = method.data, start.context
    rules = rules or Rules(data, start.request, start.seeds.played, start.filters)
    course = Course.of(method, start.request, context, rules)
    sliders, notes = sliders_of(start.steer, method, context, rules.eligible)
    walk = Walk(method, context, start.seeds, rules, sliders, start.rng, guide=course)
    steps = steps_of(walk)
    picks = [pick_of(method, *step) for step in (course.follow(steps) if course else steps)]
    notes += [note for it in sliders for note in it.notes(rules.eligible, len(picks))]
    notes += course.notes() if course else []
    return Mix(tracks=picks, notes=start.notes + notes + rules.notes() + method.notes())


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
