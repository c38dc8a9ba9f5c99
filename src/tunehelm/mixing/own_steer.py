"""Estimate a listener's weights: the sliders at which a mix measures as their listening does.

A slider's effect is linear in its travel, so two trial mixes place it: one unsteered, and one at
full travel towards the listener's own mean.
"""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import NOBODY, Dataset
from tunehelm.errors import MissingDataError
from tunehelm.mixing.filters import Filters
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.request import MixRequest, Steer
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.seeds import Seeds
from tunehelm.mixing.slider import Slider
from tunehelm.mixing.steering import slider_named
from tunehelm.mixing.walk import Walk
from tunehelm.model.scales import UNKNOWN

ESTIMATED = "smooth", "popular", "recent", "familiar", "long"
LATEST_LISTENS = 1000
TRIAL_LENGTH = 30
# A gap within this many standard errors may be chance, and is not steered for.
CHANCE_ERRORS = 1


def own_steer(
    method: Method,
    context: Context,
    seeds: Seeds,
    filters: Filters,
    request: MixRequest,
    rng: np.random.Generator,
) -> tuple[Steer, str]:
    """The estimated sliders, under any that the request gives, and a note that states them."""
    listening = _listening(method.data, context.listener, rng)
    trial_request = request.model_copy(update={"length": TRIAL_LENGTH, "minutes": None})

    def trial(*sliders: Slider) -> list[Ints]:
        rules = Rules(method.data, trial_request, seeds.played, filters)
        walk = Walk(method, context, seeds, rules, list(sliders), rng)
        return [np.array([step.track for step in walk], int)]

    unsteered, estimates = trial(), {}
    for name in ESTIMATED:
        if name in request.steer.model_fields_set:
            continue
        slider = slider_named(name, 1, method, context)
        own, usual = _values(slider, listening), _values(slider, unsteered)
        if name == "familiar":
            # A listen is one of its track's plays, and was not yet so when it was chosen.
            own = np.log(np.expm1(own).clip(1))
        gap = _gap(own, usual)
        if not gap or (name == "smooth" and gap < 0):
            continue
        slider.ratio = 1 if gap > 0 else -1
        reach = slider.ratio * _gap(_values(slider, trial(slider)), usual, 0)
        if reach > 0 and (travel := round(float(np.clip(gap / reach, -1, 1)), 2)):
            estimates[name] = travel
    stated = " ".join(f"--{name} {travel:g}" for name, travel in estimates.items())
    note = f"Your listening gives {stated}." if stated else "Your listening needs no steering."
    return request.steer.model_copy(update=estimates), note


def _listening(data: Dataset, listener: int, rng: np.random.Generator) -> list[Ints]:
    """Their latest sessions or, with only play counts, single plays drawn from those."""
    if listener == NOBODY or not len(data.heard.tracks[listener]):
        raise MissingDataError(
            "The preset 'mine' needs this listener's history. Import listens or play counts."
        )
    tracks = data.sequences.tracks
    own = np.flatnonzero((data.sequences.listeners == listener) & (tracks.lengths > 0))
    if len(own):
        own = own[np.argsort(-data.sequences.times[tracks.offsets[own]])]
        later = tracks.lengths[own].cumsum() - tracks.lengths[own]
        return [tracks[session][-LATEST_LISTENS:] for session in own[later < LATEST_LISTENS]]
    plays = data.heard.plays[data.heard.tracks.span(listener)].astype(float)
    draws = int(np.clip(plays.sum(), 1, LATEST_LISTENS))
    return list(rng.choice(data.heard.tracks[listener], (draws, 1), p=plays / plays.sum()))


def _values(slider: Slider, runs: list[Ints]) -> Floats:
    """The slider's measure of each track that has one, where each run is played in order."""
    levels = np.array(
        [
            slider.levels(int(run[at - 1]) if at else None, run[at : at + 1])[0]
            for run in runs
            for at in range(len(run))
        ],
        int,
    )
    return slider.scale.values[levels[levels != UNKNOWN]]


def _gap(first: Floats, second: Floats, errors: float = CHANCE_ERRORS) -> float:
    """The difference of two samples' means, or 0 if it is within so many standard errors."""
    if min(len(first), len(second)) < 2:
        return 0.0
    gap = float(first.mean() - second.mean())
    error = np.sqrt(first.var() / len(first) + second.var() / len(second))
    return gap if abs(gap) > errors * error + 1e-9 else 0.0
