import os

import pytest

from tunehelm.sources.folders.walking import walk


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def music_in(folder):
    return sorted(os.path.relpath(path, folder) for path in walk(folder).music)


def test_system_folders_are_passed_over_but_not_bands_with_a_dot(music):
    kept = ["...And Oaths/a.mp3", ".38 Spruce/a.MP3"]
    touch(music, *kept, "A/@eaDir/a.mp3", "#recycle/a.mp3", ".Trash-1000/a.mp3", "._a.mp3")
    touch(music, "$RECYCLE.BIN/a.mp3", "A/cover.jpg", "plays.csv", ".scrobbler.log")
    assert music_in(music) == kept
    assert [path.name for path in walk(music).others] == [".scrobbler.log", "plays.csv"]


def test_ignore_files(music):
    touch(music, "a.mp3", "a.flac", "best/a.flac", "new/a.mp3", "B/new/a.mp3", "B/x.mp3", "x.mp3")
    touch(music, "blank/.ndignore", "blank/deep/a.mp3", "talk/.notmusic", "talk/a.mp3")
    (music / ".ndignore").write_bytes(b"\xef\xbb\xbf*.flac\r\n# why\r\n/new/\r\n!/best/*.flac\r\n")
    (music / "B/.ndignore").write_text("/x.mp3")
    assert music_in(music) == ["B/new/a.mp3", "a.mp3", "best/a.flac", "x.mp3"]
    assert walk(music).ignored == {"folders": 3, "files": 2}


def test_links_are_followed_out_of_the_folder_and_each_file_is_met_once(music, tmp_path):
    touch(tmp_path, "Music/B/a.mp3", "Elsewhere/b.mp3", "beside.mp3")
    links = {"A": music / "B", "B/loop": music, "up": tmp_path, "twin.mp3": music / "B/a.mp3"}
    links |= {"C": tmp_path / "Elsewhere", "D": tmp_path / "Elsewhere", "C/again": music / "D"}
    for name, target in (links | {"self": music / "self"}).items():
        (music / name).symlink_to(target)
    assert music_in(music) == ["B/a.mp3", "C/b.mp3"]
    assert list(walk(music).faults.values()) == [[str(music / "self")]]


def test_an_unreadable_folder_is_reported_and_an_unreadable_root_is_an_error(music, monkeypatch):
    def scandir(path, real=os.scandir):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    touch(music, "locked/a.mp3", "open/a.mp3")
    monkeypatch.setattr(os, "scandir", scandir)
    assert music_in(music) == ["open/a.mp3"]
    assert walk(music).faults == {"folder not read: Permission denied": [str(music / "locked")]}
    with pytest.raises(PermissionError):
        walk(music / "locked")
