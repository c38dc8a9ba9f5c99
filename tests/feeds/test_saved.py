import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from commands import invoke
from filelock import FileLock
from homes import write_table
from music import tune, write_audio

from tunehelm import InputError, Library
from tunehelm.mixing.remote import Remote, asked_by

REQUEST = {"seeds": ["t1"], "length": 5, "method": "markov"}


@pytest.fixture
def add(library, folder):
    def add(name, listener=None, **fields):
        fields = {"request": REQUEST, "folder": str(folder)} | fields
        return library.saved_mixes(listener).add(name, **fields)

    return add


@pytest.fixture
def run(home):
    return lambda line, code=0: invoke(f"--home {home} {line}", code=code)


def entries(file):
    return [line for line in file.read_text().splitlines() if not line.startswith("#")]


def names(refreshed):
    return [step.name for step in refreshed.steps]


def test_a_mix_is_made_once_at_each_turn(library, add, folder, monkeypatch):
    add("Morgen ☕", schedule="hourly")
    add("By hand", schedule="never")
    assert names(library.refresh_saved()) == ["By hand", "Morgen ☕"]
    assert len(entries(folder / "Morgen ☕.m3u8")) == 5
    assert names(library.refresh_saved()) == []
    later = time.time() + 5 * 3600  # the machine was off for several turns
    monkeypatch.setattr(time, "time", lambda: later)
    assert (names(library.refresh_saved()), names(library.refresh_saved())) == (["Morgen ☕"], [])


def test_two_refreshes_at_once_make_each_mix_once(home, add):
    def refresh(_):
        with Library.open(home) as library:
            return names(library.refresh_saved())

    for name in "abc":
        add(name)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(refresh, range(2))) == [[], ["a", "b", "c"]]
    with FileLock(home / "refresh.lock"), Library.open(home) as library:
        assert (names(library.keep_up(every_mix=True)), len(library.keep_up().notes)) == ([], 1)


def test_the_mixes_do_not_wait_for_another_commands_analysis(library, add):
    add("Mix")
    with FileLock(library.home / "analysis.lock"):
        refreshed = library.keep_up()
    assert (names(refreshed), refreshed.failed) == (["analyse", "markov model", "Mix"], [])


def test_a_failure_leaves_the_old_playlist_and_stops_nothing_else(library, add, folder):
    add("Jazz", request=REQUEST | {"genres": ["jazz"]})
    add("Other")
    library.refresh_saved()
    before = (folder / "Jazz.m3u8").read_bytes()
    library.ban("genre", "jazz")
    refreshed = library.keep_up(learn=False, every_mix=True)
    assert [(it.name, bool(it.error)) for it in refreshed.steps] == [
        ("Jazz", True),
        ("Other", False),
    ]
    assert (folder / "Jazz.m3u8").read_bytes() == before
    failed = library.saved_mixes().find("jazz")
    assert (failed.error, failed.tracks) == (refreshed.steps[0].error, 5)
    library.unban("genre", "jazz")
    assert names(library.keep_up(learn=False)) == ["Jazz"]
    assert library.saved_mixes().find("jazz").error is None


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("../up", "_._up"),
        ("/etc/x", "_etc_x"),
        ("a\\b: c?", "a_b_ c_"),
        ("nul", "_nul"),
        ("界" * 90, "界" * 80),
    ],
)
def test_a_name_stays_in_its_folder(library, add, folder, name, file):
    add(name)
    library.refresh_saved()
    assert list(folder.parent.glob("**/*.m3u8")) == [folder / f"{file}.m3u8"]


def test_only_a_file_that_tunehelm_wrote_is_replaced(library, add, folder):
    add("Mine")
    add("Linked")
    (folder / "Mine.m3u8").write_text("#EXTM3U\nmine.flac\n")
    (folder / "Linked.m3u8").symlink_to(folder.parent / "elsewhere")
    assert ["left alone" in it.error for it in library.refresh_saved().steps] == [True, True]
    assert entries(folder / "Mine.m3u8") == ["mine.flac"]
    assert not (folder.parent / "elsewhere").exists()


@pytest.mark.parametrize("format_", ["m3u", "pls", "xspf", "jspf"])
def test_each_format_is_known_again_as_ours(library, add, format_):
    saved = add("Mix", format=format_)
    assert [library.refresh_saved(saved.id).failed for _ in range(2)] == [[], []]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "TAKEN"}, "has taken"),
        ({"name": "taken", "listener": "ann"}, "has taken"),
        ({"name": " "}, "name"),
        ({"schedule": "often"}, "not a schedule"),
        ({"folder": "lists"}, "whole path"),
        ({"folder": "/no/such/folder"}, "no folder"),
        ({"to": "subsonic"}, "one destination"),
        ({"folder": None, "to": "subsonic"}, "no connection"),
        ({"listener": "nobody"}, "No listener"),
        ({"request": REQUEST | {"lenght": 3}}, "Did you mean length"),
        ({"request": REQUEST | {"seeds": ["zzzz qqqq"]}}, "zzzz"),
        ({"request": REQUEST | {"listener": "ann"}}, "cannot hold listener"),
    ],
)
def test_what_cannot_work_is_not_saved(library, add, fields, cause):
    add("Taken")
    with pytest.raises(InputError, match=cause):
        add(**{"name": "New"} | fields)
    assert len(library.saved_mixes().list(everyones=True)) == 1


def test_a_seed_follows_its_track_to_a_new_id(library, add, tmp_path):
    song = {"title": "Heard Once", "artist": "Someone"}
    library.import_path(write_table(tmp_path / "a.csv", [{**song, "listener": "ann", "time": 1e9}]))
    catalog = library.engine("markov").method.data.catalog
    [old_id] = [it for it in catalog.ids if it.startswith("n-")]
    add("Mix", request=REQUEST | {"seeds": [old_id]})
    library.import_path(write_table(tmp_path / "b.csv", [{**song, "track_id": "own"}]))
    assert library.saved_mixes().find("Mix").plan.request["seeds"] == ["own"]


def test_what_a_listener_saved_is_made_with_a_listeners_rights(library, add):
    saved = add("Mix", "ann", request=REQUEST | {"seeds": ["playlist:p3"]})
    assert library.refresh_saved().failed == []
    with asked_by(Remote(False, bool)):  # imported playlists are the owner's
        library.saved_mixes("ann").edit("Mix", schedule="hourly")
    assert len(library.refresh_saved(saved.id).failed) == 1


def test_adding_editing_and_removing_from_the_command_line(run, folder):
    run(f"saved add Soir t1 --length 4 --popular -0.5 --folder {folder} --method markov --relative")
    assert [Path(it).is_absolute() for it in entries(folder / "Soir.m3u8")] == [False] * 4
    run("saved edit soir --length 6 --smooth 0.2 --schedule 'mon,thu 6:30'")
    assert len(entries(folder / "Soir.m3u8")) == 6
    [saved] = json.loads(run("saved --json").stdout)["saved"]
    assert saved["plan"]["request"] == {
        **REQUEST,
        "length": 6,
        "steer": {"popular": -0.5, "smooth": 0.2},
    }
    assert "mon,thu 06:30" in run("saved").stdout
    run(f"saved add Today --daily --length 3 --listener ann --method markov --folder {folder}")
    assert len(entries(folder / "Today 1.m3u8")) == 3
    assert "--to or --folder" in run(f"saved add X --folder {folder} -o x.m3u8", code=2).stderr
    assert "You have: Soir" in run("saved remove Today", code=2).stderr
    run("saved remove Soir")
    assert ("Soir" in run("saved list").stdout, (folder / "Soir.m3u8").exists()) == (False, True)


def test_refresh_takes_a_new_file_all_the_way_into_a_playlist(run, folder, tmp_path):
    (music := tmp_path / "music").mkdir()
    write_audio(music / "Newcomers - One.wav", tune(0, 40, rate=8000), rate=8000)
    own = f"--home {tmp_path / 'own'}"
    run(f"import {music} {own}")
    run(f"saved add All --folder {folder} --method random {own}")
    write_audio(music / "Others - Two.wav", tune(1, 40, rate=8000), rate=8000)
    steps = json.loads(run(f"refresh --all --json {own}").stdout)["steps"]
    assert [(it["name"], it["result"]) for it in steps[:2]] == [
        ("rescan", "1 track new or changed"),
        ("analyse", "2 tracks"),
    ]
    assert sorted(entries(folder / "All.m3u8")) == sorted(map(str, music.iterdir()))
    assert run(f"refresh --quiet {own}").output == ""
    folder.rename(tmp_path / "gone")
    assert "All: There is no folder" in run(f"refresh --quiet --all {own}", code=1).stderr
