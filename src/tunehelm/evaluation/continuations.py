"""Continue held-out lists: as the papers do, with no rules, and as a delivered mix."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.evaluation.next_track import Measures, checked_scores
from tunehelm.evaluation.plan import Plan
from tunehelm.evaluation.split import Split
from tunehelm.measures import metrics
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.mixer import deliver
from tunehelm.model.rewards import empirical_cdf
from tunehelm.model.sound_space import sound_directions


@dataclass(frozen=True)
class Opening:
    """The start of a list, and what followed it."""

    context: Context
    truth: Ints  # the later tracks that could be ranked and are not in the history, in order


def draw_openings(split: Split, plan: Plan) -> list[Opening]:
    tracks, catalog = split.data.sequences.tracks, split.train.catalog
    is_known = np.isin(np.arange(len(catalog)), catalog.known)
    lengths, trained = tracks.lengths, split.train.sequences.tracks.lengths
    given = np.where(trained > 0, trained, np.minimum(plan.prefix, lengths // 2))
    usable = np.flatnonzero((given > 0) & (given < lengths))
    openings: list[Opening] = []
    for row in np.random.default_rng([split.holdout.seed, 4]).permutation(usable):
        if len(openings) == plan.continuations:
            break
        context = split.context(int(row), int(tracks.offsets[row] + given[row]), plan.history)
        later = tracks[row][given[row] :]
        truth = later[is_known[later] & ~np.isin(later, context.history)]
        if len(truth):
            openings.append(Opening(context, truth))
    return openings


class Continuations:
    """The openings that every method continues, and the measures of what it makes."""

    def __init__(self, split: Split, plan: Plan) -> None:
        self._plan, self._train = plan, split.train
        catalog, played = split.train.catalog, split.train.occurrences
        self._sounds = sound_directions(split.train)
        self._fame = empirical_cdf(np.sort(played[catalog.known]), played)
        self.openings = draw_openings(split, plan)

    def measure(self, method: Method, seed: int, done: Callable[[float], None]) -> Measures:
        if not self.openings:
            return {}
        rng = np.random.default_rng([seed, 3])
        fields = {"length": self._plan.length, "steer": self._plan.steer}
        plain, mixes, precisions = [], [], []
        for number, opening in enumerate(self.openings, 1):
            ranking, tracks = self._plain(method, opening, rng)
            precisions.append(metrics.r_precision(ranking, opening.truth))
            plain.append(tracks)
            mixes.append(deliver(method, opening.context, seed=int(rng.integers(2**32)), **fields))
            done(number / len(self.openings))
        return {
            "continuation": {"r_precision": np.array(precisions)} | self.of_lists(plain),
            "mix": self.of_lists(mixes),
        }

    def of_lists(self, lists: list[Ints]) -> dict[str, Floats]:
        """The measures of one list for each opening. Coverage is one number for them all."""
        rows = [self._of_list(*pair) for pair in zip(lists, self.openings, strict=True)]
        coverage = len(np.unique(np.concatenate(lists))) / len(self._train.catalog.known)
        measures = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        return measures | {"coverage": np.array(coverage)}

    def _plain(
        self, method: Method, opening: Opening, rng: np.random.Generator
    ) -> tuple[Ints, Ints]:
        """The top of the first ranking, and the best new track at each step."""
        known = self._train.catalog.known
        allowed = known[~np.isin(known, opening.context.history)]
        state = method.start(opening.context)
        scores = checked_scores(method, state, allowed)
        shuffled = rng.permutation(len(allowed))  # breaks ties
        top = shuffled[best(scores[shuffled], len(np.unique(opening.truth)))]
        ranking, tracks = allowed[top], []
        while True:
            place = rng.choice(np.flatnonzero(scores == scores.max()))
            tracks.append(int(allowed[place]))
            allowed = np.delete(allowed, place)
            if len(tracks) == self._plan.length or not len(allowed):
                return ranking, np.array(tracks)
            state = method.advance(state, tracks[-1])
            scores = checked_scores(method, state, allowed)

    def _of_list(self, tracks: Ints, opening: Opening) -> dict[str, float]:
        catalog, truth = self._train.catalog, opening.truth
        cold = self._train.occurrences[truth] == 0
        length = self._plan.length
        cutoffs = sorted({min(cutoff, length) for cutoff in self._plan.cutoffs})
        # The first pair is the step from the history into the list.
        heard = np.append(opening.context.history[-1], tracks)
        return {
            "recall": metrics.recall(tracks, truth),
            "warm_recall": metrics.recall(tracks, truth[~cold]),
            "cold_recall": metrics.recall(tracks, truth[cold]),
            **{f"f1@{k}": metrics.f1(tracks[:k], truth[:k]) for k in cutoffs},
            "smoothness": metrics.adjacent_cosine(self._sounds[heard]),
            "popularity": metrics.known_mean(catalog.number("popularity")[tracks]),
            "year": metrics.known_mean(catalog.number("year")[tracks]),
            "artist_variety": metrics.variety(catalog.artists.first[tracks]),
            "popularity_bias": metrics.known_mean(self._fame[tracks]) - 0.5,
        }
