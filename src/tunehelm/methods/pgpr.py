"""Policy-guided path reasoning (Xian and others 2019), which Sakurai compares with."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Ragged
from tunehelm.catalog.dataset import Dataset
from tunehelm.methods.gru import require_lists
from tunehelm.methods.voting import check_range
from tunehelm.mixing.method import Context, Fitting, Method, Outcome
from tunehelm.model.overlay import carried_over
from tunehelm.model.path_graph import MOST_EDGES, Kind, PathGraph
from tunehelm.model.path_policy import PathPolicy, Walkers
from tunehelm.model.sound_links import relinked, sound_links
from tunehelm.training.jax_support import require_jax


@dataclass(frozen=True)
class Search:
    """The paths from the latest tracks of a history, whose order does not matter."""

    policy: PathPolicy
    recent: Ints

    @cached_property
    def walker(self) -> Walkers:
        return self.policy.walkers(Ragged.of([np.unique(self.recent)]))

    @cached_property
    def paths(self) -> Ints:
        return self.policy.search(self.walker)


@dataclass(frozen=True)
class Pgpr(Method):
    """Learned paths through lists, artists and genres: a reconstruction of PGPR, Sakurai's CM4."""

    policy: PathPolicy
    links: Ints  # each track's similar tracks; no columns where the graph has no such edges
    history: int

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {"history": (50, 10, 200)}

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        history = cls.chosen(fitting)["history"]
        check_range("history", history, 1, MOST_EDGES)
        require_lists(data)
        links = cls._links(data)
        require_jax()
        from tunehelm.training.pgpr import fit_pgpr

        policy = fit_pgpr(PathGraph.of(data, links), fitting.seed, fitting.progress)
        return cls(data, policy, links, history)

    @staticmethod
    def _links(data: Dataset) -> Ints:
        return np.zeros((len(data.catalog), 0), np.int32)

    def laid_over(self, data: Dataset, fitting: Fitting) -> Self:
        earlier, catalog = self.data.catalog, data.catalog
        links = relinked(self.links, self.data, data) if self.links.size else self._links(data)
        graph, learned = (
            PathGraph.of(data, links),
            self.policy.vectors[: len(earlier), : -len(Kind)],
        )
        tracks = carried_over(learned, catalog.rows_in(earlier), catalog)
        policy = replace(self.policy, graph=graph, vectors=graph.node_vectors(tracks))
        return replace(self, data=data, policy=policy, links=links)

    def start(self, context: Context) -> Search:
        return Search(self.policy, context.history[-self.history :])

    def advance(self, state: Search, track: int, outcome: Outcome = "finish") -> Search:
        return self.start(Context(np.append(state.recent, track)))

    def scores(self, state: Search, allowed: Ints) -> Floats:
        """The tracks that a path reaches and then the rest, each in order of embedding score."""
        if not len(state.recent):
            return self.policy.vectors[allowed, -len(Kind) - 1]
        scores = state.walker.scores[0, : len(self.data.catalog)].copy()
        if len(reached := state.paths[:, -1]):
            scores[reached] += scores.max() - scores[reached].min() + 1e-3
        return scores[allowed]

    def reason(self, state: Search, track: int) -> str | None:
        if not len(state.recent) or track not in state.paths[:, -1]:
            return None
        first, middle, _ = state.paths[np.argmax(state.paths[:, -1] == track)]
        catalog, graph = self.data.catalog, self.policy.graph
        kind = graph.kinds(middle)
        if kind == Kind.ARTIST:
            return f"more by {catalog.artists.names[middle - graph.bounds[kind]]}"
        if kind == Kind.GENRE:
            return f"also {catalog.genres.names[middle - graph.bounds[kind]]}"
        if kind == Kind.LIST:
            return f"in a list with {catalog.called(first)}"
        return f"sounds like {catalog.called(first if middle == track else middle)}"


@dataclass(frozen=True)
class PgprAcoustic(Pgpr):
    """PGPR with edges between tracks that sound alike: a reconstruction in the style of CM3."""

    @staticmethod
    def _links(data: Dataset) -> Ints:
        return sound_links(data)
