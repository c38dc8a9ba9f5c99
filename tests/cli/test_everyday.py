"""Bans and daily mixes, from the command line."""

import json

import pytest
from homes import RING, write_table

from tunehelm import Library

EVERYTHING = "mix --method markov --length 99 --json"


def mixed(run, options=""):
    return {track["id"] for track in json.loads(run(f"{EVERYTHING} {options}").stdout)["tracks"]}


@pytest.fixture
def files(home, tmp_path):
    """Four playable tracks, which are then all that a mix holds, and a second listener."""
    rows = [
        ("f1", "One", "Ada feat. Cy", "Jazz", "kids/1.mp3"),
        ("f2", "Two", "Bo", "Rock", "kids rock/2.mp3"),
        ("f3", "Three", "Cy", "Rock", "other/3.mp3"),
        ("f4", "Three (Live)", "Cy", "Rock", "other/4.mp3"),
    ]
    header = "track_id", "title", "artist", "genres", "path"
    tracks = [dict(zip(header, (*row[:4], tmp_path / row[4]), strict=True)) for row in rows]
    plays = [{"listener": name, "track_id": "f2", "plays": 3} for name in ("me", "Kim")]
    with Library.open(home) as library:
        library.import_path(
            write_table(tmp_path / "files.csv", tracks), write_table(tmp_path / "plays.csv", plays)
        )


@pytest.mark.parametrize(
    ("ban", "left"),
    [
        ("'cy three'", {"f1", "f2"}),
        ("--artist cy", {"f2"}),
        ("--genre ROCK", {"f1"}),
        ("--folder kids f4", {"f2"}),
    ],
)
def test_a_ban_holds_for_one_listener_until_it_is_undone(run, files, ban, left):
    run(f"ban {ban}")
    run(f"ban {ban}")
    assert mixed(run) == left
    assert len(mixed(run, "--listener kim")) == 3
    assert json.loads(run("ban --json --listener Kim").stdout) == {"bans": []}
    run(f"ban --undo {ban}")
    assert len(mixed(run)) == 3
    assert run("ban").stdout == "Nothing is banned.\n"


def test_bans_are_listed_and_cover_tracks_that_arrive_later(run, tmp_path):
    assert "Banned the artist Artist 3 (1 track)" in run("ban --artist 'artist 3' t4").stdout
    later = write_table(
        tmp_path / "later.csv", [{"track_id": "n", "title": "N", "artist": "Artist 3"}]
    )
    run(f"import {later}")
    assert mixed(run) == {f"t{n}" for n in range(RING)} - {"t3", "t4"}
    assert [line.split() for line in run("ban").stdout.splitlines()[1:]] == [
        ["artist", "Artist", "3", "2"],
        ["track", "Artist", "4", "-", "Song", "4", "1"],
    ]


@pytest.mark.parametrize(
    ("ban", "cause"),
    [
        ("--artist Artsit", "No artist is named"),
        ("'artist 3'", "is the artist"),
        ("--folder nowhere", "No track of the library is in"),
        ("--undo t3", "is not banned"),
        ("t3 --listener nobody", "No listener is named"),
    ],
)
def test_a_ban_that_would_do_nothing_is_refused(run, ban, cause):
    assert cause in run(f"ban {ban}", code=2).stderr


def test_daily_writes_files_whose_names_stay_from_day_to_day(run, files, tmp_path):
    run("ban f1")
    for day in ("2025-03-01", "2025-03-02"):
        run(f"daily --method markov --now {day} -o mixes")
    (file,) = (tmp_path / "mixes").iterdir()
    assert file.name == "Daily mix 1.m3u8"
    assert "2.mp3" in file.read_text()
    assert "1.mp3" not in file.read_text()
