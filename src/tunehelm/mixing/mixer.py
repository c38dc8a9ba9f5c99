"""Answer a request with a fitted method."""

import time
from datetime import UTC, datetime
from typing import Any

import numpy as np

from tunehelm.catalog.arrays import Ints, best, log_softmax
from tunehelm.catalog.dataset import NOBODY
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.own_steer import own_steer
from tunehelm.mixing.picks import describe
from tunehelm.mixing.presets import with_preset
from tunehelm.mixing.request import MAX_LENGTH, Mix, MixRequest, NextRequest
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.seeds import find_listener, resolve_seeds
from tunehelm.mixing.steering import sliders_of
from tunehelm.mixing.walk import Walk

# Further down a ranking, a reason would cost more time than the ranking itself.
EXPLAINED = 20


def make_mix(method: Method, request: MixRequest) -> Mix:
    data, request = method.data, with_preset(request)
    rng = np.random.default_rng(request.seed)
    now = request.now.timestamp() if request.now else time.time()
    listener = find_listener(data, request.listener)
    seeds = resolve_seeds(data, request.seeds, listener, rng)
    context, steer, notes = Context(seeds.history, listener, now), request.steer, seeds.notes
    if (request.preset or "").lower() == "mine":
        steer, note = own_steer(method, context, seeds, request, rng)
        notes = [*notes, note]
    rules = Rules(data, request, seeds.played, listener, now)
    sliders, idle_notes = sliders_of(steer, method, context, rules.eligible)
    walk = Walk(method, context, seeds, rules, sliders, rng)
    picks = [describe(data.catalog, *step) for step in walk]
    return Mix(tracks=picks, notes=notes + idle_notes + rules.notes() + method.notes())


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


def rank_next(method: Method, request: NextRequest) -> Mix:
    data = method.data
    listener = find_listener(data, request.listener)
    seeds = resolve_seeds(data, request.seeds, listener, np.random.default_rng(0))
    state = method.start(Context(seeds.history, listener))
    known = data.catalog.known
    taste = log_softmax(method.scores(state, known))
    top = best(taste, request.top)
    picks = []
    for rank, place in enumerate(top[np.argsort(-taste[top], kind="stable")]):
        track = int(known[place])
        reason = method.reason(state, track) if rank < EXPLAINED else None
        picks.append(describe(data.catalog, track, taste[place], reason or ""))
    return Mix(tracks=picks, notes=seeds.notes + method.notes())
