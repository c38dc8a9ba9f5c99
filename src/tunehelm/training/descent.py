"""What the fitting loops share: the dense optimiser, its schedule and early stopping."""

from typing import Any, Generic, TypeVar

import jax
import optax

from tunehelm.model.policy import Array, Weights

T = TypeVar("T")

ADAM = optax.scale_by_adam(b2=0.99)


def adamw(
    weights: Weights, moments: Any, gradients: Weights, rate: Array, decay: float
) -> tuple[Weights, Any]:
    """One step. The rate is an argument so that a new schedule needs no new compilation."""
    steps, moments = ADAM.update(gradients, moments)
    return jax.tree.map(lambda w, step: w - rate * (step + decay * w), weights, steps), moments


def pace(step: int, steps: int) -> float:
    """The share of the full rate: a short warm-up, a plateau, then a long fall."""
    return min((step + 1) / (0.05 * steps), 1, 1.4 * (1 - step / steps) + 0.02)


class EarlyStop(Generic[T]):
    """Keeps the weights with the least validation loss."""

    def __init__(self, patience: int, start: T, loss: float = float("inf")) -> None:
        self.best, self._loss = start, loss
        self._patience, self._waited = patience, 0

    def should_stop(self, weights: T, loss: float) -> bool:
        self._waited += 1
        if loss < self._loss:
            # A copy, because the next step reuses the memory of its arguments.
            self.best = jax.tree.map(lambda array: array.copy(), weights)
            self._loss, self._waited = loss, 0
        return self._waited >= self._patience
