import pytest
from commands import invoke


@pytest.fixture
def home(home, tmp_path, monkeypatch):
    """As TUNEHELM_HOME, in the working directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TUNEHELM_HOME", str(home))
    return home


@pytest.fixture
def run(home):
    return invoke
