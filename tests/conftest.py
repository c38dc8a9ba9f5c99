from unittest.mock import patch

import pytest
from scenes import scene_library

from tunehelm import Engine


@pytest.fixture(scope="session")
def scene_engine():
    """The default engine, with its policy and ranker, on the simulated scenes."""
    with patch("tunehelm.training.taste.FEWEST_POLICY_CASES", 200):
        return Engine.fit(scene_library())
