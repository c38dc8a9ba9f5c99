"""The tracks that sound most like some seeds."""

from dataclasses import replace

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best, log_softmax
from tunehelm.catalog.dataset import NOBODY
from tunehelm.catalog.lately import Lately
from tunehelm.errors import InputError
from tunehelm.mixing.filters import counted
from tunehelm.mixing.method import Method
from tunehelm.mixing.mixer import prepare
from tunehelm.mixing.picks import pick_of
from tunehelm.mixing.request import Mix, MixRequest, SimilarRequest
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.walk import POOL, POOL_PER_TRACK
from tunehelm.model.scales import Sound

# Each seed is compared with the whole library, so a long playlist is heard through a sample.
MOST_SEEDS = 32


def find_similar(method: Method, request: SimilarRequest, lately: Lately | None = None) -> Mix:
    """Nearest first, as far as spacing allows. Tracks of unknown sound follow, ranked by taste."""
    if not request.seeds:
        raise InputError("Name the track to compare with: its id, its path or some of its words.")
    start = prepare(method, MixRequest(**request.model_dump(exclude_unset=True), seed=0), lately)
    rules = Rules(method.data, start.request, start.seeds.played, start.filters)
    tracks, sound = rules.eligible, method.scales.sound
    seeds = start.context.history[sound.known[start.context.history] > 0]
    scores = _mean_likeness(sound, seeds[:: len(seeds) // MOST_SEEDS + 1], tracks)
    size = POOL + POOL_PER_TRACK * rules.tracks_wanted
    unheard, state = np.isnan(scores), None
    if len(tracks) - unheard.sum() < size and unheard.any():
        # What is similar does not depend on who asks.
        state = method.start(replace(start.context, listener=NOBODY, lately=Lately()))
        scores[unheard] = log_softmax(method.scores(state, tracks))[unheard]
    merit = np.zeros(len(method.data.catalog))
    merit[tracks] = np.nan_to_num(scores - 2.0 * unheard, nan=-np.inf)  # a cosine is -1 at least
    pool, picks, fallbacks = np.sort(tracks[best(merit[tracks], size)]), [], 0
    while len(allowed := rules.allowed(pool)):
        track = int(allowed[merit[allowed].argmax()])
        rules.record(track)
        place = np.searchsorted(tracks, track)
        reason = f"sound likeness {scores[place]:.2f}"
        if unheard[place]:
            fallbacks += 1
            reason = (state and method.reason(state, track)) or "its sound was not compared"
        picks.append(pick_of(method, track, np.nan_to_num(scores[place]), reason))
    notes = start.notes + _fallback_notes(len(seeds), fallbacks) + rules.notes()
    return Mix(tracks=picks, notes=notes)


def _mean_likeness(sound: Sound, seeds: Ints, tracks: Ints) -> Floats:
    """NaN for a track that can be compared with none of the seeds."""
    totals, counts = np.zeros((2, len(tracks)))
    for seed in seeds:
        cosines = sound.likeness(seed, tracks)
        totals += np.nan_to_num(cosines)
        counts += ~np.isnan(cosines)
    return totals / np.where(counts, counts, np.nan)


def _fallback_notes(heard_seeds: int, fallbacks: int) -> list[str]:
    advice = "Run tunehelm analyze, or import acoustic columns."
    if not heard_seeds:
        return [f"The seed's sound is unknown, so these go by tags and listening. {advice}"]
    if fallbacks:
        tracks = counted(fallbacks, "track")
        return [f"Tags and listening chose {tracks} whose sound is unknown. {advice}"]
    return []
