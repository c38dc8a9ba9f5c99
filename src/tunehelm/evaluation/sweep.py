"""Every entrant's tuning, and then its fit under each seed: in this process, or on a cluster."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from tunehelm.errors import InputError
from tunehelm.evaluation.entrants import Entrant
from tunehelm.evaluation.plan import Plan
from tunehelm.evaluation.runs import Run, Runner
from tunehelm.evaluation.split import Split
from tunehelm.progress import Progress, silent

Entrants = dict[str, Entrant]
# A method of `Runner`, an entrant's name, and any further arguments.
Step = tuple[Any, ...]
# An entrant's run, or why it has none.
Outcomes = dict[str, Run | str]


def sweep_here(split: Split, plan: Plan, entrants: Entrants, progress: Progress) -> Outcomes:
    runner = Runner(split, plan, progress)
    return _sweep(entrants, plan, lambda steps: (_take(runner, entrants, *it) for it in steps))


def sweep_on(
    address: str, split: Split, plan: Plan, entrants: Entrants, progress: Progress
) -> Outcomes:
    from tunehelm.cluster import connected

    with connected(address) as cluster:
        # As one, since a fitted entrant must keep pointing at the split's own training part.
        shared = cluster.share((Runner(split, plan, silent), entrants))

        def take_all(steps: list[Step]) -> Iterator[Any]:
            results = cluster.starmap(_take_on_worker, ((shared, *step) for step in steps))
            for done, result in enumerate(results, 1):
                progress("Evaluating on the cluster", done / len(steps))
                yield result

        return _sweep(entrants, plan, take_all)


def _sweep(
    entrants: Entrants, plan: Plan, take_all: Callable[[list[Step]], Iterator[Any]]
) -> Outcomes:
    tuned = dict(zip(entrants, take_all([(Runner.tune, name) for name in entrants]), strict=True))
    ready = [name for name in entrants if not isinstance(tuned[name], str)]
    steps = [(Runner.measure, it, tuned[it].settings, seed) for it in ready for seed in plan.seeds]
    fits, outcomes = list(take_all(steps)), dict(tuned)
    for place, name in enumerate(ready):
        own = fits[place * len(plan.seeds) :][: len(plan.seeds)]
        causes = [fit for fit in own if isinstance(fit, str)]
        outcomes[name] = causes[0] if causes else Run.of(entrants[name], tuned[name], own)
    return outcomes


def _take(
    runner: Runner, entrants: Entrants, step: Callable[..., Any], name: str, *arguments: Any
) -> Any:
    try:
        return step(runner, entrants[name], *arguments)
    except InputError as error:
        return str(error)


def _take_on_worker(shared: tuple[Runner, Entrants], *step: Any) -> Any:
    # Shared arrays are read-only, which compiled fitting code may refuse.
    return _take(*deepcopy(shared), *step)
