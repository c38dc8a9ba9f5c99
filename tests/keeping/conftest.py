import shutil

import pytest
from frozen_home import build
from typer.testing import CliRunner

from tunehelm import Library
from tunehelm.cli.app import app


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("built"))


@pytest.fixture
def home(built, tmp_path):
    return shutil.copytree(built, tmp_path / "home")


@pytest.fixture
def library(home):
    with Library.open(home) as library:
        yield library


@pytest.fixture
def run(home, tmp_path, monkeypatch):
    """Runs a command on the home. An exception that would show a traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        line = ["--home", str(home), *map(str, words)]
        result = CliRunner().invoke(app, line, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return run
