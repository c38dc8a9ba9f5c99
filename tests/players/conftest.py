import shutil
from functools import partial

import pytest
from commands import invoke
from fake_players import USER, FakeJellyfin, FakePlex, FakeSubsonic, serving, songs

from tunehelm.players import http
from tunehelm.store import Store

FAKES = {
    "subsonic": FakeSubsonic,
    "old subsonic": partial(FakeSubsonic, old=True),
    "jellyfin": FakeJellyfin,
    "plex": FakePlex,
}


@pytest.fixture(autouse=True)
def _quick_and_apart(monkeypatch, tmp_path):
    monkeypatch.setattr(http, "PAUSES", (0, 0, 0))
    monkeypatch.delenv("TUNEHELM_PASSWORD", raising=False)
    # Each client would take 30 ms to load the public authorities.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(scope="session")
def empty_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    Store.open(folder).close()
    return folder


@pytest.fixture(params=FAKES)
def server(request, library, home, empty_home):
    """Thirty songs in pages of seven, connected but not synced."""
    shutil.copytree(empty_home, home)
    with serving(FAKES[request.param](songs(30), page=7)) as fake:
        library.connect(fake.kind, fake.url, user=USER, secret=fake.secret)
        yield fake


@pytest.fixture
def run(home):
    """Runs a command. An exception that would show a traceback fails the test."""

    def run(*words, code=0, stdin=None):
        return invoke(["--home", home, *words], code=code, stdin=stdin)

    return run
