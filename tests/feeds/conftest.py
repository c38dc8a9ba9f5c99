import shutil

import pytest
from served import make_home


@pytest.fixture(scope="session")
def ring(tmp_path_factory):
    return make_home(tmp_path_factory.mktemp("feeds"))


@pytest.fixture
def home(ring, tmp_path):
    """A copy of the ring, with a markov model. Only ann has a history: 30 plays."""
    return shutil.copytree(ring, tmp_path / "home")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lists").mkdir()
    return tmp_path / "lists"
