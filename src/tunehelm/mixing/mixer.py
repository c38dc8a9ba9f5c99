"""Answer a request, one step of a method at a time."""

import time

import numpy as np

from tunehelm.catalog.arrays import best
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.picks import describe
from tunehelm.mixing.presets import with_preset
from tunehelm.mixing.request import Mix, MixRequest, NextRequest
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.seeds import find_listener, resolve_seeds

TEMPERATURE = 0.4


def make_mix(method: Method, request: MixRequest) -> Mix:
    data, request = method.data, with_preset(request)
    rng = np.random.default_rng(request.seed)
    now = request.now.timestamp() if request.now else time.time()
    listener = find_listener(data, request.listener)
    seeds = resolve_seeds(data, request.seeds, listener, rng)
    rules = Rules(data, request, seeds.played, listener, now)
    state = method.start(Context(seeds.history, listener, now))
    picks = []
    while len(allowed := rules.allowed(rules.eligible)):
        taste = method.scores(state, allowed)
        place = np.argmax(taste / TEMPERATURE + rng.gumbel(size=len(allowed)))
        track = int(allowed[place])
        picks.append(describe(data.catalog, track, taste[place], method.reason(state, track) or ""))
        rules.record(track)
        state = method.advance(state, track)
    return Mix(tracks=picks, notes=seeds.notes + rules.notes())


def rank_next(method: Method, request: NextRequest) -> Mix:
    data = method.data
    listener = find_listener(data, request.listener)
    seeds = resolve_seeds(data, request.seeds, listener, np.random.default_rng(0))
    state = method.start(Context(seeds.history, listener))
    known = data.catalog.known
    taste = method.scores(state, known)
    top = best(taste, request.top)
    picks = [
        describe(data.catalog, int(known[place]), taste[place], "")
        for place in top[np.argsort(-taste[top], kind="stable")]
    ]
    return Mix(tracks=picks, notes=seeds.notes)
