"""`similar`, `reorder`, journeys and curves, from the command line."""

import json
from pathlib import Path

import pytest
from homes import RING, write_table

from tunehelm import Library


@pytest.fixture(autouse=True)
def sounding_files(home):
    """Track t<n> has the nth energy, and the file music/<n>.mp3."""
    music = Path.cwd() / "music"
    music.mkdir()
    rows = [
        {"track_id": f"t{n}", "title": f"Song {n}", "artist": f"Artist {n}"}
        | {"path": music / f"{n}.mp3", "energy": n / RING, "valence": (n / RING - 0.5) ** 2}
        for n in range(RING)
    ]
    for row in rows:
        row["path"].touch()
    with Library.open(home) as library:
        library.import_path(write_table(Path("sounds.csv"), rows))


def ids(result):
    return [track["id"] for track in json.loads(result.stdout)["tracks"]]


def entries(name):
    lines = Path(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def test_similar_lists_the_neighbours(run):
    assert set(ids(run("similar t10 --length 2 --method markov --json"))) == {"t9", "t11"}


def test_a_journey_and_a_curve_are_options_of_mix(run):
    assert ids(run("mix t2 --toward t20 --length 4 --method markov --json"))[-1] == "t20"
    first, last = ids(run("mix t15 --curve 0,1 --length 2 --method markov --json"))
    assert first in ("t0", "t1")
    assert last in ("t28", "t29")


def test_reorder_keeps_every_entry_of_a_file_and_leaves_the_file_alone(run):
    stream = "https://radio.example/live"
    given = f"music/4.mp3\nmusic/gone é.mp3\nmusic\\12.mp3\n{stream}\nmusic/8.mp3\n"
    given += "#EXTINF:185,Artist 10 - Song 10\nelsewhere/ten.mp3\n"
    Path("party.m3u8").write_text(given, encoding="utf-8")
    run("reorder party.m3u8 --keep-first --method markov --relative -o smooth.m3u8")
    smooth = ["music/4.mp3", "music/8.mp3", "elsewhere/ten.mp3", "music/12.mp3"]
    assert entries("smooth.m3u8") == [*smooth, "music/gone é.mp3", stream]
    assert Path("party.m3u8").read_text(encoding="utf-8") == given


def test_reorder_takes_ids_or_a_stored_playlist(run):
    assert ids(run("reorder t4 t12 t8 --keep-first --method markov --json")) == ["t4", "t8", "t12"]
    assert sorted(ids(run("reorder p3 --method markov --json"))) == [f"t{n}" for n in range(3, 9)]


def test_reorder_names_a_file_that_is_missing(run):
    assert "Cannot read nowhere.m3u" in run("reorder nowhere.m3u --method markov", code=2).stderr
