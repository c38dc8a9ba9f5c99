"""Groups of options that several commands take.

A group is a class of annotations. Each option fills the request's field of its own name, so
commands read them all at once, with `given_fields`.
"""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, get_annotations, signature
from typing import Any

import typer

from tunehelm.mixing.schema import UserInput

Command = Callable[..., None]


def taking(*groups: type) -> Callable[[Command], Command]:
    """Give a command these groups' options, before its keyword-only ones. It is not passed them."""

    def extend(command: Command) -> Command:
        own = signature(command).parameters
        added = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option)
            for group in groups
            for name, option in get_annotations(group).items()
        ]

        @wraps(command)
        def extended(**given: Any) -> None:
            command(**{name: given[name] for name in own})

        parameters = sorted([*added, *own.values()], key=lambda parameter: parameter.kind)
        vars(extended)["__signature__"] = signature(command).replace(parameters=parameters)
        return extended

    return extend


def given_fields(context: typer.Context, kind: type[UserInput]) -> dict[str, Any]:
    """The fields of `kind` that the command line gave. A preset may fill the rest."""
    options = {name: context.params.get(name) for name in kind.model_fields}
    return {name: value for name, value in options.items() if value not in (None, (), [])}
