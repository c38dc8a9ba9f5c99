import os
from unittest.mock import patch

import pytest
from scenes import scene_library

from tunehelm import Engine

# Or the tests would run against a developer's own library.
for name in ("TUNEHELM_STORE_URL", "TUNEHELM_HOME", "TUNEHELM_WORKERS"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def scene_engine():
    """The default engine, with its policy and ranker, on the simulated scenes."""
    with patch("tunehelm.training.taste.FEWEST_POLICY_CASES", 200):
        return Engine.fit(scene_library())
