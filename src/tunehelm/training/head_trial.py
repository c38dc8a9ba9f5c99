"""The test that a head must pass, through the real mixer.

Reward alone is won by a duller mix. So at an equal attribute level, accuracy, coverage and artist
variety must be no worse than the closed form's, and every slider must stay monotone.
"""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.measures import metrics
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.request import Steer
from tunehelm.mixing.steering import slider_named
from tunehelm.model.head import Verdict
from tunehelm.progress import Progress
from tunehelm.training.head_openings import Opening, deliver

DIRECTIONS = ("smooth", 1), ("popular", 1), ("popular", -1), ("recent", 1), ("recent", -1)
TRAVELS = 1 / 3, 2 / 3, 1
# The closed form is also tried past full travel, since a head may reach further than it does.
FURTHEST = 2
# Tracks that no training list has are mostly there because a held-out list has them, and a head
# could gain recall from that alone. So the recall of played tracks must hold too.
MEASURES = "recall", "warm_recall", "coverage", "artist_variety"

# A row for each position of a slider: the attribute's level, and then each of `MEASURES`.
Curve = Floats


def judge(closed: list[Curve], headed: list[Curve], lists: int) -> Verdict:
    """Each pair of curves is one direction of one slider, and starts from the unsteered mix."""
    matched = [_at_levels(c, h[1:, 0]) for c, h in zip(closed, headed, strict=True)]
    theirs, ours = np.vstack(matched).mean(0), np.vstack([h[1:, 1:] for h in headed]).mean(0)
    # A measure that the data cannot give, such as variety with no artists, is a tie.
    gains = np.nan_to_num((ours - theirs) / np.maximum(theirs, 1e-9))
    monotone = all((np.diff(curve[:, 0]) >= 0).all() for curve in headed)
    return Verdict(dict(zip(MEASURES, gains.tolist(), strict=True)), monotone, lists)


def curves(
    method: Method, openings: list[Opening], travels: tuple[float, ...], progress: Progress
) -> list[Curve]:
    """A curve for each direction that the library has data for."""

    def mixes(steer: Steer) -> list[Ints]:
        return [deliver(method, o.context, steer, seed) for seed, o in enumerate(openings)]

    unsteered, found = mixes(Steer()), []
    for number, (name, sign) in enumerate(DIRECTIONS, 1):
        if _has_data(method, name):
            runs = [unsteered, *(mixes(steer_of(name, sign * travel)) for travel in travels)]
            levels = [sign * _level(method, name, openings, run) for run in runs]
            found.append(np.column_stack([levels, [_measures(method, openings, r) for r in runs]]))
        progress("Testing the head", number / len(DIRECTIONS))
    return found


def steer_of(name: str, ratio: float) -> Steer:
    """One slider at this ratio to taste."""
    taste = 1 / max(abs(ratio), 1)
    return Steer(taste=taste, **{name: ratio * taste})


def _has_data(method: Method, name: str) -> bool:
    return not slider_named(name, 1, method, Context(np.zeros(0, int))).scale.is_flat


def _at_levels(curve: Curve, levels: Floats) -> Floats:
    rising = np.maximum.accumulate(curve[:, 0])
    return np.column_stack([np.interp(levels, rising, column) for column in curve[:, 1:].T])


def _level(method: Method, name: str, openings: list[Opening], mixes: list[Ints]) -> float:
    scales = method.scales
    if name == "smooth":
        heard = (np.append(o.context.history[-1], m) for o, m in zip(openings, mixes, strict=True))
        cosines = [metrics.adjacent_cosine(scales.sound.directions[tracks]) for tracks in heard]
        return metrics.known_mean(np.array(cosines))
    attribute = scales.popularity if name == "popular" else scales.year
    return float(attribute.scale.values[attribute.levels[np.concatenate(mixes)]].mean(dtype=float))


def _measures(method: Method, openings: list[Opening], mixes: list[Ints]) -> list[float]:
    played, catalog = method.data.occurrences > 0, method.data.catalog
    rows = [
        (
            metrics.recall(mix, truth),
            metrics.recall(mix, truth[played[truth]]),
            metrics.variety(catalog.artists.first[mix]),
        )
        for mix, (_, truth) in zip(mixes, openings, strict=True)
    ]
    recall, warm_recall, variety = map(metrics.known_mean, np.array(rows).T)
    coverage = len(np.unique(np.concatenate(mixes))) / len(catalog.known)
    return [recall, warm_recall, coverage, variety]
