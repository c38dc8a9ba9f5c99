import shutil

import pytest
from homes import ring_home
from typer.testing import CliRunner

from tunehelm import Library
from tunehelm.cli.app import app


@pytest.fixture(scope="session")
def trained_home(tmp_path_factory):
    home = ring_home(tmp_path_factory.mktemp("trained"))
    with Library.open(home) as library:
        library.train("markov")
    return home


@pytest.fixture
def home(trained_home, tmp_path, monkeypatch):
    """A copy of a home with a markov model, as TUNEHELM_HOME, in the working directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TUNEHELM_HOME", str(tmp_path / "home"))
    return shutil.copytree(trained_home, tmp_path / "home")


@pytest.fixture
def run(home):
    """Runs a command line. An exception that would show a traceback fails the test."""

    def run(line, *, code=0, stdin=None):
        result = CliRunner().invoke(app, line, input=stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
