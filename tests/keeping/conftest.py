import shutil

import pytest
from commands import invoke
from frozen_home import build


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("built"))


@pytest.fixture
def home(built, tmp_path):
    return shutil.copytree(built, tmp_path / "home")


@pytest.fixture
def run(home, tmp_path, monkeypatch):
    """Runs a command on the home. An exception that would show a traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        return invoke(["--home", home, *words], code=code).output

    return run
