import json
from pathlib import Path

import pytest
from music_files import music_file


@pytest.fixture
def banned(user, music):
    for n, name in enumerate(["Kids/Tots/a", "Kids/Tots/b", "Kids/c", "Rock/d", "Rock/e"]):
        music_file(music / f"{name}.flac", 300 + 50 * n, title=f"Song {name[-1]}", artist=name[-1])
    user.imports(music)
    user.run("ban", "--folder", music / "Kids")
    return music / "Kids"


def mixed(user):
    tracks = json.loads(user.mix("--json").stdout)["tracks"]
    return "".join(sorted(Path(it["path"]).stem for it in tracks))


def test_a_ban_follows_a_renamed_folder_and_covers_what_is_new_there(user, music, banned):
    renamed = banned.rename(music / "Children")
    music_file(renamed / "f.flac", 700, title="Song f", artist="f")
    user.imports(music)
    assert mixed(user) == "de"
    user.run("ban", "--undo", "--folder", renamed)
    assert mixed(user) == "abcdef"


@pytest.mark.parametrize("seen_unmounted", [False, True])
def test_a_ban_follows_the_library_to_another_mount_point(user, music, banned, seen_unmounted):
    elsewhere = music.rename(music.with_name("Drive"))
    if seen_unmounted:
        user.imports(music)
    user.imports(elsewhere)
    assert mixed(user) == "de"


def test_a_ban_does_not_spread_to_a_folder_that_held_other_music(user, music, banned):
    for entry in list(banned.iterdir()):
        entry.rename(music / "Rock" / entry.name)
    user.imports(music)
    assert mixed(user) == "abcde"


def test_what_is_taken_out_of_a_banned_folder_is_let_in(user, music, banned):
    (music / "Keep").mkdir()
    (banned / "Tots").rename(music / "Keep/Tots")
    user.imports(music)
    assert mixed(user) == "abde"
