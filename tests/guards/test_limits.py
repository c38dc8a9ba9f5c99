"""Past each limit of docs/limits.md comes a refusal that names it, in little memory and time."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

REFUSALS = {
    "huge.csv": (2, "larger than 2 GiB"),
    "huge.json": (2, "larger than 1 GiB"),
    "huge.m3u": (2, "larger than 256 MiB"),
    "member.zip": (2, "larger than 1 GiB"),
    "bomb.zip": (2, "expands to over 200 times its size"),
    "bzip2.zip": (2, "other than Deflate"),
    "crowd.zip": (2, "over 200,000 files"),
    "nested.zip": (2, "inside 4 other zips"),
    "nested.json": (2, "It is damaged"),
    "nested.jspf": (2, "not well-formed JSON"),
    "damaged.json": (2, "Too many of its rows are damaged"),
    "entities.xspf": (2, "EntitiesForbidden"),
    "entities.xml": (2, "entity declarations are not supported"),
    "wide.csv": (2, "A table has 1 to 1000"),
    "row.csv": (2, "row of over 2 MB"),
    "id.csv": (2, "over 1,000 characters"),
    "rows.parquet": (2, "over 100,000,000 rows"),
    "length": (2, "from 1 to 10000"),
    "minutes": (2, "up to 10000"),
    "batch": (2, "over 16 MiB"),
    "body": (413, "over 1 MiB"),
    "depth": (422, "nested over 16 deep"),
    "http length": (422, "from 1 to 1000"),
    "records": (422, "10000"),
    "field": (422, "1000"),
    "rate": (429, "over 2 requests a second"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps all of a process's memory")
def test_each_limit_is_named_in_its_refusal(tmp_path):
    here = Path(__file__).parent
    # These libraries would reserve memory that they never use, and the cap counts it.
    frugal = {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
    environment = os.environ | frugal | {"PYTHONPATH": str(here.parent)}
    program = [sys.executable, here / "limited.py", tmp_path]
    ended = subprocess.run(program, env=environment, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    said = json.loads(ended.stdout)
    assert said.keys() == REFUSALS.keys()
    assert not {
        name: said[name]
        for name, (status, cause) in REFUSALS.items()
        if said[name][0] != status or cause not in said[name][1]
    }
