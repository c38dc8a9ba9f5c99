"""Sakurai's network before any reward: its graph, and training to predict the next track."""

from dataclasses import dataclass, replace

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.dataset import Dataset, PlayCounts
from tunehelm.measures.splits import by_playlist
from tunehelm.model.graph_policy import GraphPolicy
from tunehelm.progress import Progress
from tunehelm.training.parts import Parts
from tunehelm.training.policy import WIDTH, PolicyTrainer
from tunehelm.training.transe import fit_transe

GRAPH_WIDTH = 50  # Sakurai 2022, section 5.1
# TransE's unit vectors are stretched to about the length of learned ones.
GRAPH_LENGTH = 3.0
VALIDATION_SHARE = 0.1


@dataclass(frozen=True)
class Design:
    """Which parts the network has. The defaults are the GRU alone."""

    graph: bool = False
    induction: bool = False
    scores_graph: bool = False
    pretrain: bool = True


def starting_policy(data: Dataset, design: Design, seed: int, progress: Progress) -> GraphPolicy:
    """The network from which REINFORCE starts. It has random weights unless it is pre-trained."""
    rng = np.random.default_rng(seed)
    held = by_playlist(data.sequences, VALIDATION_SHARE, rng)
    graph = np.zeros((len(data.catalog), 0), np.float32)
    if design.graph:
        progress("Embedding artists and genres", 0)
        graph = GRAPH_LENGTH * fit_transe(data.catalog, GRAPH_WIDTH, rng)
        graph = np.pad(graph, ((0, 0), (0, WIDTH - GRAPH_WIDTH)))
        progress("Embedding artists and genres", 1)

    seen, validation = data.keeping(~held), replace(data.keeping(held), play_counts=PlayCounts())
    if min(part.lists()[0].lengths.max(initial=0) for part in (seen, validation)) < 2:
        seen = validation = data
    parts, everything = _parts(seen, graph, design), _parts(data, graph, design)
    events, mean_width = len(seen.lists()[0].values), GRAPH_WIDTH * design.graph
    trainer = PolicyTrainer(parts, events, rng, mean_width=mean_width, induces=design.induction)
    if design.pretrain:
        trainer.fit(parts, seen.lists(), validation.lists(), progress)
        policy = trainer.fine_tune(everything, data.lists(), progress)
    else:
        policy = trainer.policy_of(everything)
    return GraphPolicy(policy.weights, policy.vectors, graph, design.scores_graph)


def _parts(data: Dataset, graph: Floats, design: Design) -> Parts:
    plain = Parts.plain(len(graph))
    if not design.graph:
        return plain
    if design.scores_graph:
        return replace(plain, averaged=graph, scored=graph)
    # A rare track's own vector is often dropped, so that its graph vector learns to serve.
    full = Parts.of(data, plain.facts, plain.factors)
    weights, kept, facts = full.weights[:, :1], full.kept[:, :1], graph / GRAPH_LENGTH
    return replace(plain, weights=weights, kept=kept, facts=facts, averaged=graph)
