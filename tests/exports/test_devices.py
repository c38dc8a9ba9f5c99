import configparser
from xml.etree import ElementTree

import pytest

from tunehelm.errors import InputError
from tunehelm.exports import write_playlist
from tunehelm.mixing.request import Mix, Pick

URI = "spotify:track:" + "a" * 22


def mix_of(*tracks):
    plain = {"id": "t", "title": "One", "artists": ["Ash"], "score": 0, "reason": ""}
    return Mix(tracks=[Pick(**plain | fields) for fields in tracks])


def entries(path):
    return [line for line in path.read_text().splitlines() if not line.startswith("#")]


def test_pls_is_an_ini_file(tmp_path):
    mix = mix_of({}, {"path": "/m/100% a=b.mp3", "duration_ms": 61_400})
    assert "leaves out 1 of 2" in write_playlist(mix, tmp_path / "a.pls")[0]
    ini = configparser.ConfigParser(interpolation=None)
    ini.read(tmp_path / "a.pls")
    assert dict(ini["playlist"]) == {
        "file1": "/m/100% a=b.mp3",
        "title1": "Ash - One",
        "length1": "61",
        "numberofentries": "1",
        "version": "2",
    }


def test_relative_paths_open_from_a_linked_folder(tmp_path):
    (tmp_path / "deep/lists").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "deep/lists")
    mix = mix_of({"path": str(tmp_path / "a.mp3")}, {"path": "https://example.org/b"})
    write_playlist(mix, tmp_path / "link/a.m3u", relative=True)
    assert entries(tmp_path / "link/a.m3u") == ["../../a.mp3", "https://example.org/b"]


@pytest.mark.parametrize(
    ("prefix", "entry"),
    [
        ("/music/=/sdcard/Music/", "/sdcard/Music/Ash/a b.mp3"),
        ("/music=/", "/Ash/a b.mp3"),
        ("/music=", "Ash/a b.mp3"),
        (r"/music=D:\Music", r"D:\Music\Ash\a b.mp3"),
        ("/music=smb://nas/music", "smb://nas/music/Ash/a%20b.mp3"),
    ],
)
def test_a_prefix_takes_the_place_of_a_whole_folder(tmp_path, prefix, entry):
    mix = mix_of({"path": "/music/Ash/a b.mp3"}, {"path": "/musicals/b.mp3"})
    [note] = write_playlist(mix, tmp_path / "a.m3u", prefix=prefix)
    assert entries(tmp_path / "a.m3u") == [entry, "/musicals/b.mp3"]
    assert note.endswith("keep their paths: 1.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prefix": "/sdcard"}, "FROM=TO"),
        ({"prefix": "/muisc=/sdcard"}, "first is /music/a.mp3"),
        ({"prefix": "/music=/sdcard", "relative": True}, "not both"),
    ],
)
def test_a_prefix_that_cannot_work_is_refused(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        write_playlist(mix_of({"path": "/music/a.mp3"}), tmp_path / "a.m3u", **options)
    assert not (tmp_path / "a.m3u").exists()


def test_a_span_is_written_where_the_format_can_hold_it(tmp_path):
    mix = mix_of({"path": "/a.flac", "start_ms": 61_500, "end_ms": 122_000})
    options = ["start-time=61.500", "stop-time=122.000"]
    notes = {it: write_playlist(mix, tmp_path / f"a.{it}") for it in ("m3u", "xspf", "pls", "csv")}
    assert (tmp_path / "a.m3u").read_text().splitlines()[-3:-1] == [
        f"#EXTVLCOPT:{it}" for it in options
    ]
    found = ElementTree.parse(tmp_path / "a.xspf").iterfind(".//{*}extension/{*}option")
    assert [option.text for option in found] == options
    assert (tmp_path / "a.csv").read_text().rstrip().endswith(",61500,122000")
    assert "VLC plays just that part" in notes["m3u"][0]
    assert "the whole file will play" in notes["pls"][0]
    assert notes["csv"] == []


def test_spotify_lines_are_nothing_but_links(tmp_path):
    notes = write_playlist(mix_of({"spotify_uri": URI}, {}, {}), tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == f"{URI}\n"
    assert "leaves out 2 of 3 tracks, for lack of a Spotify id" in notes[-1]
    with pytest.raises(InputError, match="extended streaming history"):
        write_playlist(mix_of({}), tmp_path / "a.txt")


def test_an_m3u_lists_spotify_links_only_where_there_are_no_files(tmp_path):
    [note] = write_playlist(mix_of({"spotify_uri": URI}), tmp_path / "a.m3u")
    assert (entries(tmp_path / "a.m3u"), note.endswith("write a.txt.")) == ([URI], True)
    write_playlist(mix_of({"spotify_uri": URI}, {"path": "/a.mp3"}), tmp_path / "a.m3u")
    assert entries(tmp_path / "a.m3u") == ["/a.mp3"]
