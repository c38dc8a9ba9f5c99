"""A real Chromium, and a real server on loopback with a small library of synthesised audio."""

import os
import shutil
from uuid import uuid4

import pytest
from music import tune, write_audio
from playwright.sync_api import expect, sync_playwright

from tunehelm import Library
from tunehelm.web.server import running

# Only a test that is failing waits this long.
PATIENCE_MS = 60_000
TRACKS, STYLES = 48, 4
# Longer than any test, so that no track ends unless the test seeks to its end.
SECONDS, RATE = 120, 8000
MARKUP = '<img src=x onerror="document.title=1">'


# While Playwright is open its event loop owns the thread, so it must close before other tests run.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The page's tests need Chromium: apt-get install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # Under this name the loopback server is no secure context, as on a LAN.
        lan = "--host-resolver-rules=MAP nas.test 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[lan, "--no-proxy-server"])


@pytest.fixture
def page(browser):
    """A blank tab. The test fails on any console error or policy violation left in `errors`."""
    with browser.new_context(reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.errors = []
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        yield page
        assert page.errors == []


@pytest.fixture
def markup():
    """The title, artist and album of one track."""
    return MARKUP


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """Track n is "Song n" by "Artist n", from 1975 + n. Each style has a playlist."""
    folder = tmp_path_factory.mktemp("page")
    sounds = [tune(style, SECONDS, rate=RATE) for style in range(STYLES)]
    rows = ["playlist_id,track_id,title,artist,genres,year,duration_ms,popularity,energy,path"]
    for n in range(TRACKS):
        style = n % STYLES
        path = write_audio(folder / f"{n}.wav", sounds[style], rate=RATE)
        names = [f"Song {n}", f"Artist {n}"] if n else ['"' + MARKUP.replace('"', '""') + '"'] * 2
        figures = [1975 + n, SECONDS * 1000, n * 37 % 100, style / STYLES + n / 1000]
        rows.append(",".join(map(str, [style, f"t{n}", *names, f"Style {style}", *figures, path])))
    (folder / "tracks.csv").write_text("\n".join(rows))
    with Library.open(folder / "home") as library:
        library.import_path(folder / "tracks.csv")
        library.train(method="markov")
    return folder / "home"


@pytest.fixture(scope="module")
def library(home):
    with Library.open(home) as library:
        yield library


@pytest.fixture(scope="module")
def server(library):
    with running(library, method="markov") as server:
        yield server


@pytest.fixture
def link(library, server):
    """The sign-in link of a new listener, so that no test sees another's bans or skips."""
    return f"{server.url}#token={library.create_token(uuid4().hex).secret}"
