import pytest
from stores import Home


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)
