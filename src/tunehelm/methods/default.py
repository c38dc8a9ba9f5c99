"""The default engine."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError, MissingDataError
from tunehelm.mixing.method import Context, Fitting, Method, Outcome
from tunehelm.mixing.reasons import taste_reason
from tunehelm.model.atlas import Atlas
from tunehelm.model.counts import Counts
from tunehelm.model.head import Head, Verdict
from tunehelm.model.likeness import Likeness
from tunehelm.model.overlay import carried_over, carried_policy
from tunehelm.model.predictor import CNN, RIDGE
from tunehelm.model.scenes import Scenes
from tunehelm.model.taste import Moment, Taste

WITHOUT_JAX = "JAX did not load, so this model mixes from counts, tags and sound alone."


@dataclass(frozen=True)
class Default(Method):
    """The default engine: the policy, counts and likeness, joined by a ranker."""

    taste: Taste
    head: Head | None = None
    verdict: Verdict | None = None  # of the head's test, if it was run
    had_jax: bool = True

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {
        # "tested" trains the head and keeps it if it passes its test; "on" keeps it regardless.
        "head": ("off", "tested", "on"),
        # What predicts factors from sound. "tested" is the better of the two, if it adds to tags.
        "sound": ("tested", CNN, RIDGE, "off"),
    }
    untuned = ("head", "sound")

    @cached_property
    def scenes(self) -> Scenes | None:
        return Scenes.of(self.data, self.taste.counts.lists.members.rows)

    @cached_property
    def atlas(self) -> Atlas | None:
        policy, members = self.taste.policy, self.taste.counts.lists.members.rows
        return Atlas.of(self.data, members, self.scenes, policy.vectors if policy else None)

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        from tunehelm.training.jax_support import has_jax, require_jax
        from tunehelm.training.taste import fit_taste

        chosen = cls.chosen(fitting)
        for name, values in cls.settings.items():
            if (use := chosen[name]) not in values:
                known = ", ".join(values)
                raise InputError(f"The setting {name} cannot be {use!r}. Use one of: {known}.")
        if chosen["head"] == "off":
            taste = fit_taste(data, fitting.seed, fitting.progress, None, chosen["sound"])
            return cls(data, taste, had_jax=has_jax())
        require_jax()
        return cls._fit_with_head(data, fitting, forced=chosen["head"] == "on")

    @classmethod
    def _fit_with_head(cls, data: Dataset, fitting: Fitting, *, forced: bool) -> Self:
        from tunehelm.training.head_fit import TOO_LITTLE, tested_head
        from tunehelm.training.taste import fit_taste

        tested = None

        def rehearse(taste: Taste, held: Bools) -> None:
            nonlocal tested
            headed = partial(cls, taste.data, taste)
            tested = tested_head(headed, taste.likeness.graph, data.keeping(held), fitting)

        taste = fit_taste(
            data, fitting.seed, fitting.progress, rehearse, cls.chosen(fitting)["sound"]
        )
        if tested is None and forced:
            raise MissingDataError(TOO_LITTLE)
        head, verdict = tested or (None, None)
        return cls(data, taste, head if forced or (verdict and verdict.passed) else None, verdict)

    def start(self, context: Context) -> Moment:
        ear = self.taste.ear_of(context.person_in(self.data), leads=context.current_taste)
        return self.taste.after(context.history, ear)

    def advance(self, state: Moment, track: int, outcome: Outcome = "finish") -> Moment:
        return state.then(track)

    def scores(self, state: Moment, allowed: Ints) -> Floats:
        return state.log_probabilities(allowed)

    def rough_scores(self, state: Moment, allowed: Ints) -> Floats:
        return state.log_probabilities(allowed, ranked=False)

    def belonging(self, state: Moment, tracks: Ints) -> Floats | float:
        person, members = state.ear.person, self.taste.counts.lists.members.rows
        own = person.appetite(self.data, tracks) if person and state.ear.leads else 0.0
        if self.scenes is None:
            return own
        return own + self.scenes.belonging(self.data, members, state.history, tracks)

    def track_vectors(self) -> Floats | None:
        return self.taste.likeness.vectors

    def steering_head(self) -> Head | None:
        return self.head

    def reason(self, state: Moment, track: int) -> str | None:
        return taste_reason(state, track)

    def notes(self) -> list[str]:
        return [] if self.had_jax else [WITHOUT_JAX]

    def findings(self) -> list[str]:
        return self.notes() + self.taste.likeness.by_ear.findings()

    def laid_over(self, data: Dataset, fitting: Fitting) -> Self:
        taste, catalog = self.taste, data.catalog
        old_rows = catalog.rows_in(self.data.catalog)
        before = taste.likeness.by_ear
        by_ear = before.laid_over(self.data, data, old_rows)
        likeness = Likeness.of(data, carried_over(taste.likeness.graph, old_rows, catalog), by_ear)
        if policy := taste.policy:
            policy = carried_policy(policy, old_rows, catalog, before.vectors, by_ear.vectors)
        laid = replace(taste, data=data, counts=Counts.of(data), likeness=likeness, policy=policy)
        return replace(self, data=data, taste=laid)
