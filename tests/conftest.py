import gc
import os
import shutil
from unittest.mock import patch

import pytest
from homes import ring_home
from quick_stores import replaying_migrations
from scenes import scene_library

from tunehelm import Engine, Library

# Or the tests would run against a developer's own library.
for name in ("TUNEHELM_STORE_URL", "TUNEHELM_HOME", "TUNEHELM_WORKERS"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session", autouse=True)
def _quickly():
    # Each full collection would search all that the tests' modules have imported.
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)
    with replaying_migrations():
        yield
    gc.unfreeze()  # or DuckDB reports its own objects as leaked


@pytest.fixture(scope="session")
def scene_engine():
    """The default engine, with its policy and ranker, on the simulated scenes."""
    with patch("tunehelm.training.taste.FEWEST_POLICY_CASES", 600):
        return Engine.fit(scene_library())


@pytest.fixture(scope="session")
def trained_home(tmp_path_factory):
    home = ring_home(tmp_path_factory.mktemp("trained"))
    with Library.open(home) as library:
        library.train("markov")
    return home


@pytest.fixture
def home(trained_home, tmp_path):
    """A copy of the ring, with a markov model. A folder of tests may have a home of its own."""
    return shutil.copytree(trained_home, tmp_path / "home")


@pytest.fixture
def library(home):
    with Library.open(home) as library:
        yield library
