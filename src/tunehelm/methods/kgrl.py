"""Controllable playlists from a knowledge graph and reinforcement learning (Sakurai 2022)."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError, MissingDataError
from tunehelm.methods.gru import Gru, State, require_lists
from tunehelm.methods.voting import check_range
from tunehelm.mixing.method import Fitting
from tunehelm.mixing.presets import PRESETS
from tunehelm.model.graph_policy import GraphPolicy, Traits, guidance
from tunehelm.model.playlist_rewards import PlaylistRewards
from tunehelm.model.scales import plays_stand_in
from tunehelm.training.jax_support import require_jax

# Table 1, and the prediction reward alone.
WEIGHTS = {"taste": {"taste": 1.0}} | {
    name: {"taste": 1.0, **preset.sliders}
    for name, preset in PRESETS.items()
    if name.startswith("pm-")
}
MOST_STEPS = 1_000_000

_LACKING = {
    "smooth": "The acoustic similarity reward was left out: no track has acoustic columns.",
    "popular": "The popularity reward was left out: no track differs in popularity or in plays.",
    "recent": "The novelty reward was left out: no track differs in release year.",
}
_BY_PLAYS = "The popularity reward counts plays, since most tracks have no popularity column."
_NO_GRAPH = "No track has an artist or a genre, so there is no graph and no induction network."


@dataclass(frozen=True)
class Kgrl(Gru):
    """Sakurai's knowledge-graph policy, trained by REINFORCE: a reconstruction from the paper."""

    gains: Floats  # for `guidance`; zero in the paper's form
    remarks: tuple[str, ...]

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {
        "weights": tuple(WEIGHTS),
        # The paper scores a track by its graph vector alone. The improved form adds a learned
        # vector, and lets the policy see sound, popularity and year.
        "form": ("improved", "paper"),
        "pretrain": (True, False),  # to predict the next track, before any reward
        "graph": (True, False),
        "induction": (True, False),
        "anchor": (0.5, 0.15, 2.0),  # how firmly a pre-trained policy is held to its start
        "discount": (0.0, 0.9),
        "steps": (150, 600),
    }
    untuned = ("weights",)

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        return cls.reinforced(data, cls.starting_policy(data, fitting), fitting)

    @classmethod
    def starting_policy(cls, data: Dataset, fitting: Fitting) -> GraphPolicy:
        """The first half of a fit. Only form, pretrain, graph and induction bear on it."""
        chosen = cls._checked(data, fitting)
        require_jax()
        from tunehelm.training.pretraining import Design, starting_policy

        graph, paper = chosen["graph"] and _has_graph(data), chosen["form"] == "paper"
        design = Design(graph, chosen["induction"], paper, chosen["pretrain"])
        return starting_policy(data, design, fitting.seed, fitting.progress)

    @classmethod
    def reinforced(cls, data: Dataset, start: GraphPolicy, fitting: Fitting) -> Self:
        """The second half. It leaves `start` as it was, so one start serves every weighting."""
        chosen = cls._checked(data, fitting)
        from tunehelm.training.kgrl import Course, reinforce

        features = start.graph if start.graph.size else start.vectors - start.vectors.mean(0)
        rewards, wanted = PlaylistRewards.of(data, features), WEIGHTS[chosen["weights"]]
        lacking = [name for name in rewards.lacking() if name in wanted]
        course = Course(
            rewards,
            {name: weight for name, weight in wanted.items() if name not in lacking},
            float(chosen["discount"]),
            chosen["steps"],
            anchor=float(chosen["anchor"] * chosen["pretrain"]),
            guided=chosen["form"] == "improved",
            pretrained=chosen["pretrain"],
        )
        remarks = [_LACKING[name] for name in lacking]
        if "popular" in course.weights and plays_stand_in(data):
            remarks.append(_BY_PLAYS)
        if chosen["graph"] and not _has_graph(data):
            remarks.append(_NO_GRAPH)
        policy, gains = reinforce(data, start, course, fitting.seed, fitting.progress)
        return cls(data, policy, gains, tuple(remarks))

    @classmethod
    def _checked(cls, data: Dataset, fitting: Fitting) -> dict[str, Any]:
        chosen = cls.chosen(fitting)
        for name in "weights", "form":
            if chosen[name] not in cls.settings[name]:
                raise InputError(
                    f"The setting {name} cannot be {chosen[name]!r}. "
                    f"Use one of: {', '.join(cls.settings[name])}."
                )
        check_range("anchor", chosen["anchor"], 0, 100)
        check_range("discount", chosen["discount"], 0, 1)
        check_range("steps", chosen["steps"], 1, MOST_STEPS)
        require_lists(data)
        if chosen["form"] == "paper" and not chosen["graph"]:
            raise InputError("The paper's form scores by the graph. Keep it, or use form=improved.")
        if chosen["form"] == "paper" and not _has_graph(data):
            raise MissingDataError(
                "The paper's form scores by the graph, and no track has an artist or a genre. "
                "Import some, or use form=improved."
            )
        return chosen

    def scores(self, state: State, allowed: Ints) -> Floats:
        before = self.scales.sound.directions[state.last].sum(0, keepdims=True)
        guided = guidance(self.gains, before, Traits.of(self.scales, allowed))[0]
        return super().scores(state, allowed) + guided

    def notes(self) -> list[str]:
        return list(self.remarks)


def _has_graph(data: Dataset) -> bool:
    return bool(len(data.catalog.artists) or len(data.catalog.genres))
