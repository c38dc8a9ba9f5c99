"""The tracks that sound most like some seeds."""

from collections.abc import Iterator

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best, log_softmax
from tunehelm.catalog.lately import Lately
from tunehelm.errors import InputError
from tunehelm.mixing.filters import counted
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.mixer import prepare
from tunehelm.mixing.picks import pick_of
from tunehelm.mixing.request import Mix, MixRequest, SimilarRequest
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.walk import POOL, POOL_PER_TRACK
from tunehelm.model.scales import Sound

# Each seed is compared with the whole library, so a long playlist is heard through a sample.
MOST_SEEDS = 32
BELOW_ANY_COSINE = 2.0


def find_similar(method: Method, request: SimilarRequest, lately: Lately | None = None) -> Mix:
    """Nearest first, as far as spacing allows. Tracks of unknown sound follow, ranked by taste."""
    if not request.seeds:
        raise InputError("Name the track to compare with: its id, its path or some of its words.")
    start = prepare(method, MixRequest(**request.model_dump(exclude_unset=True), seed=0), lately)
    rules = Rules(method.data, start.request, start.seeds.played, start.filters)
    tracks, sound, history = rules.eligible, method.scales.sound, start.context.history
    seeds = history[sound.known[history] > 0]
    scores = np.zeros(len(sound.known))
    scores[tracks] = _mean_likeness(sound, seeds[:: len(seeds) // MOST_SEEDS + 1], tracks)
    unheard = np.isnan(scores)
    # What is similar does not depend on who asks.
    state = method.start(Context(history))
    if unheard.any():
        scores[unheard] = log_softmax(method.scores(state, np.flatnonzero(unheard)))

    def reason(track: int) -> str:
        if unheard[track]:
            return method.reason(state, track) or "chosen without its sound"
        return f"sound likeness {scores[track]:.2f}"

    chosen = list(_best_first(rules, scores - BELOW_ANY_COSINE * unheard))
    notes = start.notes + _fallback_notes(len(seeds), int(unheard[chosen].sum())) + rules.notes()
    return Mix(tracks=[pick_of(method, it, scores[it], reason(it)) for it in chosen], notes=notes)


def _best_first(rules: Rules, merits: Floats) -> Iterator[int]:
    size = POOL + POOL_PER_TRACK * rules.tracks_wanted
    pool = np.sort(rules.eligible[best(merits[rules.eligible], size)])
    while len(allowed := rules.allowed(pool)):
        track = int(allowed[merits[allowed].argmax()])
        rules.record(track)
        yield track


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
