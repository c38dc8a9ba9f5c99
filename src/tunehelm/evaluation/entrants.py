"""What can be evaluated: a built-in method, a researcher's own class, or a fitted model."""

import inspect
import math
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from tunehelm.errors import InputError
from tunehelm.methods import METHODS, method_class
from tunehelm.mixing.method import Method


@dataclass(frozen=True)
class Entrant:
    """A method with its settings, under a label that tells it from the same method with others.

    method: a name, `module:Class`, a class, or a model that was fitted on the split's `train`.
    """

    method: str | type[Method] | Method
    settings: dict[str, Any] = field(default_factory=dict)
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or (self.method if isinstance(self.method, str) else self.kind().__name__)

    def kind(self) -> type[Method]:
        if isinstance(self.method, Method):
            return type(self.method)
        if not isinstance(self.method, str):
            return _usable(self.method)
        # Importing by name runs code. It stays out of `method_class`, which requests reach.
        if self.method not in METHODS and ":" in self.method:
            return _usable(_imported(self.method))
        return method_class(self.method)

    def check(self) -> None:
        """Refuse a bad name or setting, before any method spends time on a fit."""
        grid = self.kind().settings
        if self.settings and isinstance(self.method, Method):
            raise InputError(f"{self.name} is already fitted, so it takes no settings.")
        for name, value in self.settings.items():
            if name not in grid:
                known = f"Use one of: {', '.join(grid)}." if grid else "It has none."
                raise InputError(f"{self.name} has no setting named {name!r}. {known}")
            if not _like(value, grid[name]):
                examples = ", ".join(map(repr, grid[name]))
                raise InputError(
                    f"The setting {name} of {self.name} cannot be {value!r}. "
                    f"It takes values such as {examples}."
                )


def _imported(name: str) -> object:
    try:
        return resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"{name} cannot be imported: {error}. Write it as module:Class, with the module in "
            "the current folder or on PYTHONPATH."
        ) from error


def _usable(kind: object) -> type[Method]:
    if not (isinstance(kind, type) and issubclass(kind, Method)) or inspect.isabstract(kind):
        raise InputError(
            f"{getattr(kind, '__name__', kind)} is not a method. It must be a subclass of "
            "tunehelm.mixing.method.Method that defines `fit` and `scores`."
        )
    return kind


def _like(value: Any, examples: tuple[Any, ...]) -> bool:
    """Whether a value is one of the examples, or a number of their kind and sign."""
    if value in examples and type(value) in map(type, examples):
        return True
    numbers = [example for example in examples if type(example) in (int, float)]
    if not numbers or type(value) not in (int, float) or not math.isfinite(value):
        return False
    if all(type(number) is int for number in numbers):
        return type(value) is int and value >= min(1, *numbers)
    return value >= 0 or min(numbers) < 0
