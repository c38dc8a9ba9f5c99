"""The steps of a refresh. One that fails is reported, and does not stop the rest."""

import logging
from collections.abc import Callable

from pydantic import BaseModel

from tunehelm.errors import InputError

log = logging.getLogger(__name__)


class Step(BaseModel):
    name: str  # such as "rescan", or a saved mix's name
    result: str = ""
    error: str | None = None
    notes: list[str] = []


class Refreshed(BaseModel):
    steps: list[Step] = []
    notes: list[str] = []

    @property
    def failed(self) -> list[Step]:
        return [step for step in self.steps if step.error]


def attempt(name: str, work: Callable[[Step], None]) -> Step:
    """`work` fills in the step."""
    step = Step(name=name)
    try:
        work(step)
    except BrokenPipeError:
        raise  # whoever asked for the refresh has gone
    except (InputError, OSError) as error:
        step.error = str(error).encode(errors="replace").decode()
    except Exception as error:  # nobody is watching, and the other steps must still run
        log.exception("%s failed.", name)
        step.error = f"An unexpected {type(error).__name__}. The log has the details."
    return step
