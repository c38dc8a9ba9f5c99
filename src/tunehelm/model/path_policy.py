"""PGPR's agent (Xian and others 2019): it makes three moves along the graph from a history."""

from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, Ragged, log_softmax
from tunehelm.model.path_graph import PathGraph
from tunehelm.model.policy import Array, Weights

MOST_ACTIONS = 64
BEAM = (25, 5, 1)
BARRED = -1e4


class Walkers(NamedTuple):
    """Those whom paths are sought for."""

    histories: Ragged
    queries: Floats
    scores: Floats  # (walkers, nodes + 1): each node's dot product with the query
    barred: Bools  # of that shape: where a walker may not go after the first move

    def moves(self, graph: PathGraph, whose: Ints, paths: Ints) -> Ints:
        """The best-scored nodes to which each path can go on, padded with -1.

        whose: each path's walker. paths: (paths, moves made), with -1 after a dead end.
        """
        made = paths.shape[1]
        edges = (self.histories, graph.outward, graph.inward)[made]
        here = paths[:, -1] if made else whose
        counts = np.where(here >= 0, edges.offsets[here + 1] - edges.offsets[here], 0)
        nodes = np.full((len(paths), counts.max(initial=1)), -1)
        nodes[np.arange(nodes.shape[1]) < counts[:, None]] = edges.take(here[here >= 0]).values
        if made:
            nodes[self.barred[whose[:, None], nodes]] = -1
        if nodes.shape[1] <= MOST_ACTIONS:
            return nodes
        costs = np.where(nodes < 0, np.inf, -self.scores[whose[:, None], nodes])
        return np.take_along_axis(nodes, np.argpartition(costs, MOST_ACTIONS)[:, :MOST_ACTIONS], 1)


def move_logits(
    xp: ModuleType, weights: Weights, states: Array, vectors: Array, open_to: Array
) -> Array:
    """states: (..., state width). vectors: (..., moves, width). open_to: (..., moves)."""
    for layer in "first", "second":
        summed = states @ weights[layer] + weights[f"{layer}_bias"]
        states = xp.where(summed > 0, summed, xp.expm1(xp.minimum(summed, 0)))
    return xp.where(open_to, (vectors @ (states @ weights["out"])[..., None])[..., 0], BARRED)


@dataclass(frozen=True)
class PathPolicy:
    graph: PathGraph
    vectors: Floats  # `PathGraph.node_vectors`
    folding: Floats  # turns a history's mean vector into its query
    weights: dict[str, Floats]

    def walkers(self, histories: Ragged) -> Walkers:
        """Each history holds distinct tracks, and at least one."""
        queries = np.stack([self.vectors[tracks].mean(0) for tracks in histories]) @ self.folding
        scores = queries @ self.vectors.T
        barred = np.zeros(scores.shape, bool)
        barred[histories.owners, histories.values] = True
        return Walkers(histories, queries, scores, barred)

    def states(self, queries: Floats, paths: Ints) -> Floats:
        """Each path's query, and the vectors of its last two nodes."""
        last_two = np.hstack([np.full((len(paths), 2), -1), paths])[:, -2:]
        return np.hstack([queries, self.vectors[last_two[:, 0]], self.vectors[last_two[:, 1]]])

    def search(self, walker: Walkers) -> Ints:
        """The paths that a beam search finds for one walker, likeliest first, as (paths, 3)."""
        paths, likelihoods = np.zeros((1, 0), int), np.zeros(1)
        for width in BEAM:
            whose = np.zeros(len(paths), int)
            moves = walker.moves(self.graph, whose, paths)
            states = self.states(walker.queries[whose], paths)
            logits = move_logits(np, self.weights, states, self.vectors[moves], moves >= 0)
            ranks = np.argsort(-logits, kind="stable")[:, :width]
            rows, columns = np.nonzero(np.take_along_axis(moves, ranks, 1) >= 0)
            taken = rows, ranks[rows, columns]
            paths = np.column_stack([paths[rows], moves[taken]])
            likelihoods = likelihoods[rows] + log_softmax(logits)[taken]
        return paths[np.argsort(-likelihoods, kind="stable")]
