import csv
import json
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tunehelm.errors import InputError
from tunehelm.exports import FORMATS, write_playlist
from tunehelm.mixing.request import Mix, Pick

XSPF = {"": "http://xspf.org/ns/0/"}


def pick(**fields):
    return Pick(**{"id": "t1", "title": "One", "artists": [], "score": -1.5, "reason": ""} | fields)


def mix_of(**fields):
    return Mix(tracks=[pick(**fields)])


MIX = Mix(
    tracks=[
        pick(
            id="a/1",
            title="Été & Co",
            artists=["Ash", "Birch"],
            album="Leaves",
            duration_ms=200_600,
            path="/music/Été #1.flac",
            reason="often follows One",
        ),
        pick(id="007", path="sub/one.mp3"),
    ],
    notes=["A note."],
)


def test_m3u8(tmp_path):
    assert write_playlist(MIX, tmp_path / "Tonight.M3U8") == []
    assert (tmp_path / "Tonight.M3U8").read_bytes().decode() == (
        "#EXTM3U\n#PLAYLIST:Tonight\n# Made by tunehelm\n"
        "#EXTINF:201,Ash, Birch - Été & Co\n/music/Été #1.flac\n"
        "#EXTINF:-1,One\nsub/one.mp3\n"
    )


def test_xspf_has_its_elements_in_the_order_of_the_schema(tmp_path):
    write_playlist(MIX, tmp_path / "a.xspf", name="Tonight")
    playlist = ElementTree.parse(tmp_path / "a.xspf").getroot()
    assert (playlist.get("version"), playlist.findtext("title", "", XSPF)) == ("1", "Tonight")
    first, _ = playlist.find("trackList", XSPF)
    assert [(part.tag.partition("}")[2], part.text) for part in first] == [
        ("location", "file:///music/%C3%89t%C3%A9%20%231.flac"),
        ("identifier", "tunehelm:track:a%2F1"),
        ("title", "Été & Co"),
        ("creator", "Ash, Birch"),
        ("annotation", "often follows One"),
        ("album", "Leaves"),
        ("duration", "200600"),
    ]


@pytest.mark.parametrize(
    ("path", "location"),
    [
        ("sub/100% a:b.mp3", "sub/100%25%20a%3Ab.mp3"),
        (r"C:\My Music\a.mp3", "file:///C:/My%20Music/a.mp3"),
        ("https://example.org/a%20b c?id=1&x", "https://example.org/a%20b%20c?id=1&x"),
        ("/music/caf\udce9.mp3", "file:///music/caf%E9.mp3"),
    ],
)
def test_jspf_locations_are_uris(tmp_path, path, location):
    write_playlist(mix_of(path=path), tmp_path / "a.jspf")
    track = {"location": [location], "identifier": ["tunehelm:track:t1"], "title": "One"}
    assert json.loads((tmp_path / "a.jspf").read_bytes()) == {
        "playlist": {"title": "a", "creator": "Made by tunehelm", "track": [track]}
    }


def test_json_is_the_result_schema(tmp_path):
    write_playlist(MIX, tmp_path / "a.json")
    assert Mix.model_validate_json((tmp_path / "a.json").read_bytes()) == MIX


@pytest.mark.parametrize(
    ("title", "cell"),
    [("=1+1", "'=1+1"), ("@home", "'@home"), ("-1", "'-1"), ('a,"b"\nc', 'a,"b"\nc')],
)
def test_csv_text_is_never_a_formula_and_numbers_stay_numbers(tmp_path, title, cell):
    write_playlist(mix_of(title=title, artists=["Ash", "Birch"]), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["title"], row["artist"], row["score"], row["year"]) == (
        cell,
        "Ash; Birch",
        "-1.5",
        "",
    )


@pytest.mark.parametrize(
    ("path", "entry"),
    [
        ("#1 hit.mp3", b"./#1 hit.mp3"),
        ("/music/a\nb.mp3", b"file:///music/a%0Ab.mp3"),
        ("/music/a\x1b[2J.mp3", b"file:///music/a%1B%5B2J.mp3"),
        ("/music/caf\udce9.mp3", b"/music/caf\xe9.mp3"),
    ],
)
def test_an_m3u8_entry_is_one_line_that_names_the_file(tmp_path, path, entry):
    write_playlist(mix_of(path=path), tmp_path / "a.m3u8")
    assert (tmp_path / "a.m3u8").read_bytes().splitlines()[4:] == [entry]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(st.sampled_from("\n\r\x00\x1b\x85\u2028\uffff<&#=%? aé"), min_size=1))
def test_no_text_changes_the_structure_of_a_playlist(text):
    mix = mix_of(id=text, title=text, artists=[text], album=text, path=f"/{text}")
    assert len(FORMATS[".m3u8"](mix, text).decode().splitlines()) == 5
    assert len(FORMATS[".pls"](mix, text).decode().splitlines()) == 7
    [track] = ElementTree.fromstring(FORMATS[".xspf"](mix, text)).find("trackList", XSPF)
    assert unquote(track.findtext("location", "", XSPF)) == f"file:///{text}"


def test_an_m3u8_says_which_tracks_it_cannot_hold(tmp_path):
    [note] = write_playlist(Mix(tracks=[pick(), pick(path="/a.mp3")]), tmp_path / "a.m3u8")
    assert "leaves out 1 of 2 tracks" in note
    with pytest.raises(InputError, match=r"no path.*\.xspf"):
        write_playlist(mix_of(), tmp_path / "a.m3u8")
    assert "/a.mp3" in (tmp_path / "a.m3u8").read_text()


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.doc", r"\.m3u8.*\.json"), ("none/a.csv", "no folder"), ("folder.csv", "not a plain file")],
)
def test_a_bad_destination_is_refused(tmp_path, name, message):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match=message):
        write_playlist(MIX, tmp_path / name)


def test_an_empty_mix_does_not_replace_a_playlist(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(InputError, match=r"no tracks\. Nothing passes"):
        write_playlist(Mix(tracks=[], notes=["Nothing passes."]), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "old"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError("No space left on device")

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        write_playlist(MIX, tmp_path / "a.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_replaced_file_keeps_its_link_and_permissions(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_playlist(MIX, link)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    assert json.loads(real.read_text())["notes"] == ["A note."]


@pytest.mark.parametrize(("typed", "written"), [("~/a.json", "a.json"), ("~a.json", "~a.json")])
def test_a_tilde_is_the_users_folder_or_else_part_of_a_name(tmp_path, monkeypatch, typed, written):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    write_playlist(MIX, typed)
    assert Mix.model_validate_json((tmp_path / written).read_bytes()) == MIX
