import json
import os
import shutil
from pathlib import Path

import pytest
from field_faults import field_fault
from homes import write_table
from music_files import music_file, retag

from tunehelm import Library
from tunehelm.sources.folders import reading

SHEET = 'FILE "all.wav" WAVE\n' + "".join(
    f'TRACK 0{n} AUDIO\nTITLE "Part {n}"\nPERFORMER "Band {n}"\nINDEX 01 00:0{n - 1}:00\n'
    for n in (1, 2, 3)
)


@pytest.fixture
def albums(music):
    for n, name in enumerate(["Ash", "Birch", "Cedar", "Dogwood"]):
        path = music / name / "01.flac"
        music_file(path, 300 + 50 * n, title=f"Song of {name}", artist=name, genre="Folk")
    return music


def hear(user, title, artist):
    row = {"listener": "me", "artist": artist, "title": title, "time": 1_700_000_000}
    user.imports(write_table(user.home.parent / "listens.csv", [row]))


def heard_paths(user):
    data = user.data()
    return [data.catalog.paths[track] for track in data.sequences.tracks.values]


def entries(path):
    lines = Path(path).read_bytes().splitlines()
    return [os.fsdecode(line) for line in lines if not line.startswith(b"#")]


@field_fault("files skipped")
def test_the_samples_after_one_import_and_after_two(user, samples):
    first = user.imports(samples / "audio")
    revision, second = user.revision(), user.imports(samples / "audio")
    assert (first["counts"], second["counts"]) == ({"tracks added": 7}, {"tracks known": 7})
    for summary in (first, second):
        assert summary["left_out"] == {"damaged, or not audio": 1}
        assert "broken.mp3" in summary["notes"]
    assert user.revision() == revision
    assert sorted(it.title for it in user.playable()) == ["#1 Signal", "Two Shores", "untagged"]


def test_a_rescan_opens_only_what_changed_and_writes_to_nothing(user, albums, monkeypatch):
    user.imports(albums)
    opened, probe = [], reading.probe
    monkeypatch.setattr(reading, "probe", lambda path: opened.append(path) or probe(path))
    path = albums / "Ash/01.flac"
    old = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Song of", b"Tune of"))
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    times = {it: it.stat().st_ctime_ns for it in [albums, *albums.rglob("*")]}
    assert user.imports(albums)["counts"] == {"tracks updated": 1, "tracks known": 3}
    assert opened == [str(path)]
    assert {it: it.stat().st_ctime_ns for it in [albums, *albums.rglob("*")]} == times


def test_touching_a_file_changes_no_revision(user, albums):
    user.imports(albums)
    revision = user.revision()
    (albums / "Ash/01.flac").touch()
    assert user.imports(albums)["counts"] == {"tracks known": 4}
    assert user.revision() == revision


@field_fault("moved or renumbered")
def test_a_file_that_is_moved_and_retagged_at_once_keeps_its_id_and_history(user, albums):
    user.imports(albums)
    hear(user, "Song of Ash", "Ash")
    id_ = user.ids(albums)["Ash/01.flac"]
    audio = user.files()[id_].fingerprint
    moved = retag(albums / "Ash/01.flac", albums / "New/x.flac", title="SONG OF ASH", artist="Ash")
    assert "moved, and keep their history: 1" in user.imports(albums)["notes"]
    assert (user.files()[id_].path, user.files()[id_].fingerprint) == (str(moved), audio)
    assert heard_paths(user) == [str(moved)]
    catalog = user.data().catalog
    assert catalog.genres.names_of(catalog.ids.find(id_)) == []


@pytest.mark.parametrize("by", ["names", "id"])
def test_history_stays_when_a_retag_changes_the_names(user, albums, tmp_path, by):
    user.imports(albums)
    if by == "names":
        hear(user, "Song of Ash", "Ash")
    else:
        row = {"listener": "me", "track_id": user.ids(albums)["Ash/01.flac"], "time": 1_700_000_000}
        user.imports(write_table(tmp_path / "listens.csv", [row]))
    path = retag(albums / "Ash/01.flac", title="Autumn", artist="The Ash Trio")
    user.imports(albums)
    assert heard_paths(user) == [str(path)]
    assert (user.playable()[0].title, user.playable()[0].artists) == ("Autumn", ["The Ash Trio"])


def test_history_follows_the_names_when_two_files_had_each_others_tags(user, albums):
    user.imports(albums)
    hear(user, "Song of Ash", "Ash")
    retag(albums / "Ash/01.flac", title="Song of Birch", artist="Birch")
    path = retag(albums / "Birch/01.flac", title="Song of Ash", artist="Ash")
    user.imports(albums)
    assert (heard_paths(user), len(user.playable())) == ([str(path)], 4)


def test_ids_stay_on_another_mount_point_and_in_a_fresh_home(user, other_user, albums, tmp_path):
    for copy in ("Best/01.flac", "Best/02.flac"):
        music_file(albums / copy, 300, title="Song of Ash", artist="Ash", genre="Folk")
    user.imports(albums)
    ids, mount = user.ids(albums), albums.rename(tmp_path / "mnt")
    user.imports(albums)
    user.imports(mount)
    other_user.imports(mount)
    assert len(set(ids.values())) == len(user.files()) == 6
    assert user.ids(mount) == other_user.ids(mount) == ids


def test_a_copy_takes_nothing_from_the_original(user, albums):
    user.imports(albums)
    ids = user.ids(albums)
    shutil.copytree(albums / "Birch", albums / "A copy")
    user.imports(albums)
    copy = user.ids(albums)["A copy/01.flac"]
    (albums / "Birch/01.flac").rename(albums / "Birch/renamed.flac")
    (albums / "A copy").rename(albums / "Z copy")
    user.imports(albums)
    assert user.ids(albums)["Birch/renamed.flac"] == ids["Birch/01.flac"] != copy
    assert user.ids(albums)["Z copy/01.flac"] == copy


def test_files_that_swap_names_keep_their_ids(user, albums):
    user.imports(albums)
    ids = user.ids(albums)
    for old, new in [("Ash", "spare"), ("Birch", "Ash"), ("spare", "Birch")]:
        (albums / old).rename(albums / new)
    user.imports(albums)
    swapped = {"Ash/01.flac": ids["Birch/01.flac"], "Birch/01.flac": ids["Ash/01.flac"]}
    assert user.ids(albums) == ids | swapped


def test_a_new_rip_keeps_the_id_and_another_song_does_not(user, albums):
    user.imports(albums)
    ids, before = user.ids(albums), user.files()
    music_file(albums / "Ash/01.flac", 900, title="Song of Ash", artist="Ash")
    music_file(albums / "Birch/01.flac", 950, title="Something else", artist="Birch")
    user.imports(albums)
    ash = ids["Ash/01.flac"]
    assert user.ids(albums)["Ash/01.flac"] == ash
    assert user.files()[ash].fingerprint != before[ash].fingerprint
    assert user.ids(albums)["Birch/01.flac"] not in before


def test_a_missing_file_is_unavailable_until_it_is_back(user, albums, tmp_path):
    user.imports(albums)
    before = user.playable()
    (albums / "Ash").rename(tmp_path / "away")
    assert "files are back: 1, in 'Ash/01.flac'" in user.imports(albums)["notes"]
    assert (user.playable(), len(user.data().catalog)) == (before[1:], 4)
    (tmp_path / "away").rename(albums / "Ash")
    user.imports(albums)
    assert user.playable() == before


@pytest.mark.parametrize("mount_point_stays", [True, False])
@field_fault("unmounted drive")
def test_an_unmounted_drive_loses_nothing(user, albums, tmp_path, mount_point_stays):
    user.imports(albums)
    hear(user, "Song of Ash", "Ash")
    hear(user, "Only streamed", "Elm")
    before, heard = user.playable(), heard_paths(user)
    albums.rename(tmp_path / "drive")
    if mount_point_stays:
        albums.mkdir()
    assert "its files have gone" in user.mix("-o", "old.m3u8", code=2).stderr
    assert "Nothing was deleted" in user.imports(albums)["notes"]
    assert user.playable() == []
    assert "unavailable" in user.mix("-o", "new.m3u8", code=2).stderr
    assert not Path("new.m3u8").exists()
    (tmp_path / "drive").replace(albums)
    user.imports(albums)
    assert (user.playable(), heard_paths(user)) == (before, heard)


def test_a_playlist_leaves_out_files_that_have_gone_since_the_import(user, albums, tmp_path):
    user.imports(albums)
    (albums / "Ash").rename(tmp_path / "away")
    assert "gone since the last import" in user.mix("-o", "mix.m3u8").stderr
    paths = [line for line in Path("mix.m3u8").read_text().splitlines() if line[0] != "#"]
    assert paths
    assert all(Path(path).is_file() for path in paths)


def test_a_folder_that_was_never_imported_must_exist(user, albums, tmp_path):
    user.imports(albums)
    assert "Muisc" in user.run("import", tmp_path / "Muisc", code=2).stderr


def test_a_scan_leaves_other_folders_alone_and_a_rescan_visits_all(user, albums, tmp_path):
    second = music_file(tmp_path / "Music 2/a.mp3", title="Other", artist="Elm").parent
    user.imports(albums / "Ash", albums, second)
    shutil.rmtree(second)
    user.imports(albums)
    assert len(user.playable()) == 5
    music_file(albums / "new.mp3", 800)
    with Library.open(user.home) as library:
        assert library.music_folders() == [albums, second]
        assert len(library.rescan().files) == 2
    assert [it.title for it in user.playable() if "Song" not in it.title] == ["new"]


def test_an_untagged_file_is_named_from_the_outermost_folder(user, music):
    music_file(music / "Ash/Leaves/03 Fall.wav")
    for folder in (music / "Ash/Leaves", music, music / "Ash"):
        user.imports(folder)
    assert [(it.artists, it.album, it.title) for it in user.playable()] == [
        (["Ash"], "Leaves", "Fall")
    ]


def test_untagged_files_of_one_name_and_length_stay_apart(user, music):
    for pitch, name in enumerate(["A/01 Track.wav", "B/01 Track.wav", "A/01.wav", "B/01.wav"], 300):
        music_file(music / "Ash" / name, pitch)
    user.imports(music)
    assert len(user.playable()) == 4


@field_fault("album in one file")
def test_the_tracks_of_a_cue_sheet_reach_the_playlist_and_keep_their_ids(user, music):
    music_file(music / "Live/all.flac", seconds=3)
    (music / "Live/all.cue").write_text(SHEET)
    user.imports(music)
    ids = [it.id for it in user.playable()]
    (music / "Live/all.cue").write_text(SHEET.replace("Part 2", "Middle"))
    user.imports(music)
    assert [(it.id, it.title, it.start_ms, it.end_ms) for it in user.playable()] == [
        (ids[0], "Part 1", None, 1000),
        (ids[1], "Middle", 1000, 2000),
        (ids[2], "Part 3", 2000, None),
    ]
    assert "part of a longer file: 2" in user.mix(ids[0], "-o", "a.m3u8").stderr
    assert "start-time=1.000\n#EXTVLCOPT:stop-time=2.000\n" in Path("a.m3u8").read_text()


def test_a_guest_is_an_artist_of_the_track(user, albums):
    music_file(albums / "duet.mp3", title="Duet", artist="Elm feat. Ash")
    user.imports(albums)
    tracks = json.loads(user.mix("--exclude-artist", "Ash", "--json").stdout)["tracks"]
    assert sorted(it["artists"] for it in tracks) == [["Birch"], ["Cedar"], ["Dogwood"]]


@field_fault("name not in UTF-8")
def test_a_name_that_is_not_utf8_survives_the_store_and_the_playlist(user, other_user, albums):
    odd = music_file(albums / "a.wav").rename(albums / "caf\udce9.wav")
    (albums / "bro\udce9.mp3").touch()
    assert "broé.mp3" in user.imports(albums)["notes"]
    user.mix("-o", "a.m3u")
    assert str(odd) in entries("a.m3u")
    Path("mine.m3u").write_bytes(os.fsencode(odd))
    user.imports("mine.m3u")
    assert user.playlists() == {"mine": ["café"]}


@field_fault("inexact seed")
def test_a_seed_may_be_a_relative_path(user, albums, monkeypatch):
    user.imports(albums)
    monkeypatch.chdir(albums / "Birch")
    for seed in ("01.flac", "../Birch/01.flac", "Birch/01.flac"):
        tracks = json.loads(user.mix(seed, "--json").stdout)["tracks"]
        assert sorted(it["artists"][0] for it in tracks) == ["Ash", "Cedar", "Dogwood"]


def test_paths_for_another_folder_or_device(user, albums):
    user.imports(albums)
    user.mix("-o", "Music/Ash/a.m3u8", "--relative")
    assert sorted(entries("Music/Ash/a.m3u8"))[::3] == ["../Birch/01.flac", "01.flac"]
    user.mix("-o", "a.m3u8", "--path-prefix", "/sdcard/Music")
    assert min(entries("a.m3u8")) == "/sdcard/Music/Ash/01.flac"
    assert "-o" in user.mix("--relative", code=2).stderr
