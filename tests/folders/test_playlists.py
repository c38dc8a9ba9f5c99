import shutil
import unicodedata
from pathlib import Path

import pytest
from field_faults import field_fault
from music_files import music_file

from tunehelm.sources.playlists.reading import mention_of, read_playlist

SHORES = "Two Shores"


@pytest.fixture
def library(music):
    music_file(music / "Zoë/Nord/02 Café.mp3", 300, title="Café", artist="Zoë")
    music_file(music / "Мосты/Снег/01 Йод.flac", 400, title="Йод", artist="Мосты")
    music_file(music / "Ash/Leaves/100% #1.flac", 500, title="All", artist="Ash")
    return music


@pytest.mark.parametrize(
    ("name", "entries", "streams", "resolved"),
    [
        ("extended_bom.m3u8", 4, 1, [0, 3]),
        ("plain_cp1252.m3u", 2, 0, [1]),
        ("mix.pls", 2, 1, [0]),
        ("mix.xspf", 3, 0, [0, 2]),
        ("mix.jspf", 3, 0, [1]),
    ],
)
def test_the_samples_after_one_import_and_after_two(
    user, samples, name, entries, streams, resolved
):
    user.imports(samples / "audio")
    path = samples / "playlists" / name
    first = user.imports(path)
    revision, second = user.revision(), user.imports(path)
    for summary, how in ((first, "added"), (second, "known")):
        counts = summary["counts"]
        assert (counts[f"playlists {how}"], counts[f"playlist entries {how}"]) == (1, entries)
        assert summary["left_out"] == ({"stream": streams} if streams else {})
        assert f"{name} has {entries - len(resolved)} that no file matches" in summary["notes"]
    [titles] = user.playlists().values()
    assert [at for at, title in enumerate(titles) if title == SHORES] == resolved
    assert user.revision() == revision


def test_what_the_samples_say(samples):
    def entries(name):
        return read_playlist(samples / "playlists" / name).entries

    flac, mp3 = (str(samples / "audio" / name) for name in ("vorbis.flac", "id3v24.mp3"))
    assert [
        (it.paths[0], it.artist, it.title, it.duration_ms) for it in entries("extended_bom.m3u8")
    ] == [
        (flac, "Marrow Lanterns", SHORES, 230_000),
        ("C:/Music/Pike/01 Hello, Gravel.mp3", "Pike, Finch & Wren", "Hello, Gravel", 201_000),
        ("/music/Zoë/02 Café.mp3", "Zoë Ångqvist", 'Café "Noir"', 243_500),
        ("http://radio.example/live", "", "Some Radio", None),
        (flac, "", "", None),
    ]
    assert entries("plain_cp1252.m3u")[0].paths[0].endswith("Zoë Ångqvist/Nord/02 Café.mp3")
    assert entries("mix.pls")[1].paths == ("/music/100% Pure/a=b.mp3",)
    assert [it.paths for it in entries("mix.xspf")] == [
        (flac,),
        (),
        (mp3, "/music/Zoë/02 Café.mp3"),
    ]
    mbids = [mention_of(entry).codes.mbid[:8] for entry in entries("mix.jspf")]
    assert mbids == ["7dcacb57", "321fdf34", ""]


@pytest.mark.parametrize("playlist_first", [True, False])
@field_fault("playlist spellings")
def test_entries_resolve_however_they_are_spelt(user, library, playlist_first):
    lines = [
        unicodedata.normalize("NFD", "Music/Zoë/Nord/02 Café.mp3"),
        unicodedata.normalize("NFD", r"music\МОСТЫ\снег\01 йод.FLAC"),
        (library / "Ash/Leaves/100% #1.flac").as_uri(),
        r'"D:\Tunes\zoë\Nord\02 Café.mp3"',
        "file:///C:/Old/Ash/Leaves/100%25%20%231.flac",
        "/Volumes/NAS/Ash/Leaves/lost.flac",
    ]
    Path("drive.m3u8").write_text("\r\n".join(lines))
    if playlist_first:
        assert f"Import {library} to add" in user.imports("drive.m3u8")["notes"]
    user.imports(library)
    if not playlist_first:
        notes = user.imports("drive.m3u8")["notes"]
        assert notes == f"drive.m3u8 has 1 that no file matches: '{lines[-1]}'."
    assert user.playlists()["drive"][:5] == ["Café", "Йод", "All", "Café", "All"]


def test_a_playlist_in_the_folder_follows_edits_and_moves(user, library, tmp_path):
    (library / "mine.m3u").write_text("Zoë/Nord/02 Café.mp3\nAsh/Leaves/100% #1.flac\n")
    user.imports(library)
    (library / "Zoë/Nord/02 Café.mp3").rename(library / "renamed.mp3")
    assert user.imports(library)["counts"]["playlists known"] == 1
    assert user.playlists() == {"mine": ["Café", "All"]}
    (library / "mine.m3u").write_text("Ash/Leaves/100% #1.flac\nrenamed.mp3\n")
    user.imports(library)
    user.imports(shutil.move(library, tmp_path / "mnt"))
    assert (user.playlists(), len(user.data().sequences.names)) == ({"mine": ["All", "Café"]}, 1)


def test_an_albums_own_playlist_gives_no_transitions(user, music):
    names = ["CD1/9.wav", "CD1/10.wav", "CD2/1.wav"]
    for pitch, name in enumerate(names, 300):
        music_file(music / name, pitch)
    (music / "album.m3u").write_text("\n".join(names))
    (music / "chosen.m3u").write_text("\n".join(reversed(names)))
    user.imports(music)
    lists = user.data().sequences
    assert dict(zip(lists.names, lists.ordered, strict=True)) == {"album": False, "chosen": True}


@pytest.mark.parametrize("suffix", [".m3u8", ".pls", ".xspf", ".jspf"])
def test_our_own_playlists_are_read_back_but_never_learned_from(user, library, suffix):
    user.imports(library)
    user.mix("-o", library / f"tonight{suffix}", "--relative")
    revision = user.revision()
    assert ["tunehelm wrote" in reason for reason in user.imports(library)["left_out"]] == [True]
    assert user.revision() == revision
    paths = [entry.paths[0] for entry in read_playlist(library / f"tonight{suffix}").entries]
    assert sorted(paths) == [it.path for it in user.playable()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xspf", b"<playlist><trackList>"),
        ("a.xspf", b'<!DOCTYPE a [<!ENTITY b "c">]><playlist>&b;</playlist>'),
        ("a.jspf", b"[1]"),
        ("a.jspf", b'{"playlist": {'),
        ("a.m3u", bytes(range(256))),
    ],
)
def test_a_damaged_playlist_stops_nothing_but_itself(user, library, name, content):
    (library / name).write_bytes(content)
    assert name in user.run("import", library / name, code=2).stderr
    summary = user.imports(library)
    assert (summary["counts"], name in summary["notes"]) == ({"tracks added": 3}, True)


def test_odd_values_in_jspf_are_counted(user):
    tracks = (
        r'[7, {"title": null}, {"title": "A\u0000\ud800", "creator": ["B"], "duration": 1e999}]'
    )
    Path("saved.json").write_text(f'{{"playlist": {{"track": {tracks}}}}}')
    assert user.imports("saved.json")["left_out"] == {"entry that names no track": 2}
    assert user.playlists() == {"saved": ["A"]}


def test_someone_with_only_spotify_gets_lines_to_paste(user):
    uris = [f"spotify:track:{letter * 22}" for letter in "abc"]
    lines = (f"#EXTINF:200,Band {n} - Song {n}\n{uri}\n" for n, uri in enumerate(uris))
    Path("liked.m3u").write_text("".join(lines))
    user.imports("liked.m3u")
    assert "-o mix.txt" in user.mix().stderr
    user.mix("-o", "mix.txt")
    assert sorted(Path("mix.txt").read_text().split()) == uris
