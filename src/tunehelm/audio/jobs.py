"""What passes between a worker and its parent, a line of JSON at a time."""

import json
from base64 import b64decode, b64encode
from typing import NamedTuple

from tunehelm.catalog.sounds import Analysis, Fault

READY = "ready\n"


class Job(NamedTuple):
    """The arguments of `hear`."""

    path: str
    start_ms: int = 0
    end_ms: int | None = None
    known: str = ""


def as_line(analysis: Analysis) -> str:
    return json.dumps([b64encode(analysis.record or b"").decode(), *analysis[1:]]) + "\n"


def from_line(line: str) -> Analysis:
    record, digest, fault, detail = json.loads(line)
    return Analysis(b64decode(record) or None, digest, fault and Fault(fault), detail)
