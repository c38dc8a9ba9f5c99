"""One background job, in a process of its own. It reports in lines of JSON on its output.

Training loads JAX and holds the whole library, and none of that stays in the server.
"""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from tunehelm.errors import InputError
from tunehelm.library import Library

REPORT_SECONDS = 0.2

TASKS: dict[str, Callable[[Library, dict[str, Any]], object]] = {
    "refresh": lambda library, job: library.refresh(job["method"]),
    "train": lambda library, job: library.train(job["method"], seed=job["seed"]),
    "analyze": lambda library, job: library.analyze(),
    "sync": lambda library, job: library.keep_up(learn=False),
    "saved": lambda library, job: library.refresh_saved(),
}


class _Reporter:
    """A `Progress`. Once the server has gone, its next report fails and so ends the job."""

    def __init__(self) -> None:
        # Whatever else prints, here or in a process started from here, goes to the server's log.
        self._server = os.fdopen(os.dup(1), "w", buffering=1)
        os.dup2(2, 1)
        self._stage, self._told_at = "", 0.0

    def __call__(self, stage: str, done: float) -> None:
        if stage != self._stage or time.monotonic() > self._told_at + REPORT_SECONDS:
            self._stage, self._told_at = stage, time.monotonic()
            self.tell(stage=stage, done=round(float(done), 4))

    def tell(self, **fields: object) -> None:
        print(json.dumps(fields), file=self._server)


def main(home: str, job: dict[str, Any]) -> int:
    reporter = _Reporter()
    try:
        with Library.open(home, progress=reporter) as library:
            result = TASKS[job["kind"]](library, job)
    except (InputError, OSError) as error:
        reporter.tell(error=str(error))
        return 2
    if isinstance(result, BaseModel):
        reporter.tell(summary=result.model_dump(mode="json"))
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(os, "nice"):
        os.nice(10)  # requests come first
    with suppress(KeyboardInterrupt, BrokenPipeError):
        sys.exit(main(sys.argv[1], json.loads(sys.argv[2])))
    sys.exit(1)
