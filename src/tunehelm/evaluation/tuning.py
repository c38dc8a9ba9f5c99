"""Search a method's settings within a budget of trials."""

from collections.abc import Callable
from typing import Any

import numpy as np

Settings = dict[str, Any]


def climb(
    grid: dict[str, tuple[Any, ...]],
    budget: int,
    score: Callable[[Settings], float],
    rng: np.random.Generator,
) -> tuple[Settings, int]:
    """The best settings found, and the trials that were spent.

    The first trial is the defaults. Each later one changes one setting of the best so far, which
    wastes fewer of a small budget than drawing all the settings afresh.
    """
    leader = {name: values[0] for name, values in grid.items()}
    tried, record = [leader], score(leader)
    while len(tried) < budget:
        steps = (leader | {name: value} for name, values in grid.items() for value in values)
        untried = [step for step in steps if step not in tried]
        if not untried:
            break
        tried.append(untried[rng.integers(len(untried))])
        if (result := score(tried[-1])) > record:
            leader, record = tried[-1], result
    return leader, len(tried)
