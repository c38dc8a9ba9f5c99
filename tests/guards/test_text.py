"""An awkward title is harmless wherever it is shown, and comes back from an export as it was."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest
from commands import invoke
from hypothesis import given, settings
from hypothesis import strategies as st
from readings import batch_of

from tunehelm import Library
from tunehelm.exports import FORMATS, write_playlist
from tunehelm.mixing.request import Mix, Pick
from tunehelm.sources.playlists.reading import read_playlist

TITLES = [
    "Two\nlines",
    "Over\rwritten",
    "Windows\r\n/etc/passwd",
    "=1+1",
    "'=guarded",
    "'Round Midnight",
    '\'"a\\n"',
    "-7",
    "<script>alert(1)</script> [/bold]",
    "\x1b]0;title\x07\x1b[2J",
    "C1\x9b2J and\x7f\x00null",
]
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    rows = [
        {"track_id": f"{at}", "title": it, "artist": it.replace(";", ""), "path": f"/m/{at}.mp3"}
        for at, it in enumerate(TITLES)
    ]
    (folder / "tracks.json").write_text(json.dumps(rows))
    with Library.open(folder / "home") as library:
        library.import_path(folder / "tracks.json")
        yield library


def is_inert(text):
    return not CONTROL.search(text.replace("\r\n", "\n"))


def cells_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [cell for row in csv.reader(file) for cell in row]


def test_an_export_is_inert_and_imports_as_it_was(library, tmp_path):
    table = library.export(tmp_path).folder / "tracks.csv"
    assert not any(CONTROL.search(it) or it.startswith(("=", "-")) for it in cells_of(table))
    tracks = sorted(batch_of(table).mentions, key=lambda track: int(track.id))
    assert [track.title for track in tracks] == TITLES
    assert [track.artists for track in tracks] == [(it.replace(";", ""),) for it in TITLES]


@pytest.mark.parametrize("suffix", [".m3u8", ".pls", ".xspf", ".jspf"])
def test_a_playlist_is_inert_and_lists_just_its_tracks(library, tmp_path, suffix):
    mix, path = library.mix(method="random"), tmp_path / f"mix{suffix}"
    write_playlist(mix, path, name=TITLES[2])
    assert is_inert(path.read_bytes().decode())
    assert [it.paths for it in read_playlist(path).entries] == [(it.path,) for it in mix.tracks]
    assert len(mix.tracks) == len(TITLES)
    if suffix == ".xspf":
        assert not list(ElementTree.parse(path).iterfind(".//{*}script"))


@pytest.mark.parametrize(
    "words", [["mix"], ["mix", "--json"], ["next", "--top", "20"], ["mix", "overwriten"], ["daily"]]
)
def test_the_terminal_gets_no_control_code(library, words):
    line = ["--home", library.home, *words, "--method", "random"]
    shown = invoke(line, code=2 * ("overwriten" in words)).output_bytes.decode()
    assert r"Over\rwritten" in shown and is_inert(shown)


@settings(derandomize=True, max_examples=5, deadline=None, database=None)
@given(st.lists(st.text("a'\"\\=+,;\t\n\r\x1b\x85un", max_size=6), min_size=30, max_size=30))
def test_any_title_comes_back_from_a_mix_in_csv(tmp_path_factory, texts):
    titles = [text.strip("\t\n\r") or "'" for text in texts]
    picks = [
        Pick(id=f"-{at}", title=it, artists=["+44"], score=0, reason="")
        for at, it in enumerate(titles)
    ]
    path = tmp_path_factory.getbasetemp() / "titles.csv"
    path.write_bytes(FORMATS[".csv"](Mix(tracks=picks), ""))
    assert not any(map(CONTROL.search, cells_of(path)))
    found = {track.id: (track.title, track.artists) for track in batch_of(path).mentions}
    assert found == {pick.id: (pick.title, ("+44",)) for pick in picks}
