"""The recurrent network alone, which Sakurai compares with as CM1."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import MissingDataError
from tunehelm.mixing.method import Context, Fitting, Method, Outcome
from tunehelm.model.graph_policy import GraphPolicy
from tunehelm.model.policy import Memory
from tunehelm.training.jax_support import require_jax


class State(NamedTuple):
    memory: Memory
    last: Ints  # the last track, or none


@dataclass(frozen=True)
class Gru(Method):
    """A GRU over learned track vectors: a reconstruction of Sakurai's CM1."""

    policy: GraphPolicy

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        require_lists(data)
        require_jax()
        from tunehelm.training.pretraining import Design, starting_policy

        return cls(data, starting_policy(data, Design(), fitting.seed, fitting.progress))

    def start(self, context: Context) -> State:
        return State(self.policy.after(context.history), context.history[-1:])

    def advance(self, state: State, track: int, outcome: Outcome = "finish") -> State:
        last = np.array([track])
        return State(self.policy.after(last, state.memory), last)

    def scores(self, state: State, allowed: Ints) -> Floats:
        return self.policy.logits(state.memory, allowed)

    def laid_over(self, data: Dataset, fitting: Fitting) -> Self:
        old_rows = data.catalog.rows_in(self.data.catalog)
        return replace(self, data=data, policy=self.policy.carried_to(data.catalog, old_rows))


def require_lists(data: Dataset) -> None:
    if data.lists()[0].lengths.max(initial=0) < 2:
        raise MissingDataError(
            "There is no playlist or listener with two tracks to learn from. "
            "Import playlists, listens or play counts."
        )
