"""How long jobs report to whoever waits for them."""

from collections.abc import Callable

# Called with the stage's name and the share of that stage that is done, from 0 to 1.
Progress = Callable[[str, float], None]


def silent(stage: str, done: float) -> None:
    """Report nothing."""
