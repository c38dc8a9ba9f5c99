import pytest
from scenes import scene_library

from tunehelm import Engine


@pytest.fixture(scope="session")
def scene_engine():
    """The default engine, with its policy and ranker, on the simulated scenes."""
    return Engine.fit(scene_library())
