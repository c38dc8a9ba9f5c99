import pytest
from served import make_home, serving


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Shared, so a test must leave its catalogue alone."""
    with serving(make_home(tmp_path_factory.mktemp("site"))) as site:
        yield site


@pytest.fixture
def own_site(tmp_path):
    with serving(make_home(tmp_path), music_folders=(tmp_path / "music",)) as site:
        yield site
