"""Search a method's settings within a budget of trials."""

from collections import deque
from collections.abc import Callable
from typing import Any

Settings = dict[str, Any]


def climb(
    grid: dict[str, tuple[Any, ...]], budget: int, score: Callable[[Settings], float]
) -> tuple[Settings, int]:
    """The best settings found, and the trials that were spent.

    The first trial is the defaults. Each later one changes one setting of the best so far, taking
    the values in the grid's order. None comes round again until all have had a turn, since random
    draws would leave more of a large grid untried.
    """
    leader = {name: values[0] for name, values in grid.items()}
    tried, record = [leader], score(leader)
    changes = deque({name: value} for name, values in grid.items() for value in values)
    while len(tried) < budget and any(leader | change not in tried for change in changes):
        step = leader | changes[0]
        changes.rotate(-1)
        if step not in tried:
            tried.append(step)
            if (result := score(step)) > record:
                leader, record = step, result
    return leader, len(tried)
