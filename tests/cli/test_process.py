"""What shows only in a real process: its imports, pipes and signals."""

import json
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest
from homes import add_track

from tunehelm import Library

TUNEHELM = [sys.executable, "-m", "tunehelm"]
HEAVY = {"jax", "optax", "duckdb", "scipy", "pandas", "numba", "alembic", "sqlalchemy", "implicit"}


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", *TUNEHELM[1:], *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert len(json.loads(done.stdout)["tracks"]) == 5
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


def test_a_mix_from_the_default_model_loads_no_training_or_table_library(home):
    with Library.open(home) as library:
        library.train()
    mix = ["mix", "artist 3 song 3", "--length", "5", "--popular", "0.5", "--json"]
    imported = imported_by(*mix)
    assert "numpy" in imported
    assert not imported & HEAVY
    add_track(home, "new")
    assert not imported_by(*mix) & {"jax", "duckdb"}


@pytest.fixture
def batch(home):
    """A running batch that has answered its first line, with its input still open."""
    command = [*TUNEHELM, "next", "--batch", "-", "--top", "1", "--method", "markov"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        process.stdin.write(b'{"seeds": ["t1"]}\n')
        assert json.loads(process.stdout.readline())["tracks"][0]["id"] == "t2"
        yield process
        process.kill()


def test_a_closed_pipe_ends_quietly(batch):
    batch.stdout.close()
    batch.stdin.write(b"{}\n")
    assert (batch.wait(60), batch.stderr.read()) == (1, b"")


def test_ctrl_c_ends_quietly(batch):
    batch.send_signal(signal.SIGINT)
    assert (batch.wait(60), batch.stderr.read()) == (130, b"")


def test_a_first_mix_trains_and_says_so_on_stderr_in_any_locale(home, monkeypatch):
    add_track(home, "new", "東京")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [*TUNEHELM, "mix", "--method", "popular", "--length", "99"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "There is no popular model yet" in done.stderr
    assert r"\u6771\u4eac" in done.stdout


def test_the_shell_completes_presets(monkeypatch):
    monkeypatch.setenv("_TUNEHELM_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "tunehelm mix --preset d")
    monkeypatch.setenv("COMP_CWORD", "3")
    assert subprocess.check_output(TUNEHELM, text=True).split() == ["discover", "deep-cuts"]
