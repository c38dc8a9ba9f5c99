"""The default engine."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.mixing.method import Context, Fitting, Method, Outcome
from tunehelm.mixing.reasons import taste_reason
from tunehelm.model.counts import Counts
from tunehelm.model.likeness import Likeness
from tunehelm.model.overlay import carried_over
from tunehelm.model.scenes import Scenes
from tunehelm.model.taste import Moment, Taste


@dataclass(frozen=True)
class Default(Method):
    """The default engine: the policy, counts and likeness, joined by a ranker."""

    taste: Taste

    @cached_property
    def scenes(self) -> Scenes | None:
        return Scenes.of(self.data, self.taste.counts.neighbours.members)

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        from tunehelm.training.taste import fit_taste

        return cls(data, fit_taste(data, fitting.seed, fitting.progress))

    def start(self, context: Context) -> Moment:
        return self.taste.after(context.history, context.listener)

    def advance(self, state: Moment, track: int, outcome: Outcome = "finish") -> Moment:
        return state.then(track)

    def scores(self, state: Moment, allowed: Ints) -> Floats:
        return state.log_probabilities(allowed)

    def belonging(self, state: Moment, tracks: Ints) -> Floats | float:
        if self.scenes is None:
            return 0.0
        members = self.taste.counts.neighbours.members
        return self.scenes.belonging(self.data, members, state.history, tracks)

    def reason(self, state: Moment, track: int) -> str | None:
        return taste_reason(state, track)

    def laid_over(self, data: Dataset, fitting: Fitting) -> Self:
        taste, catalog = self.taste, data.catalog
        old_rows = catalog.ids.rows_in(self.data.catalog.ids)
        likeness = Likeness.of(data, carried_over(taste.likeness.graph, old_rows, catalog))
        if policy := taste.policy:
            policy = replace(policy, vectors=carried_over(policy.vectors, old_rows, catalog))
        laid = replace(taste, data=data, counts=Counts.of(data), likeness=likeness, policy=policy)
        return replace(self, data=data, taste=laid)
