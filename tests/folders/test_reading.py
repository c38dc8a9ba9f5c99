import os
from pathlib import Path

import av
import numpy as np
import pytest
from field_faults import field_fault
from music_files import CODECS, music_file, retag

from tunehelm.audio.hearing import hear
from tunehelm.catalog.mentions import Codes
from tunehelm.progress import silent
from tunehelm.sources.folders.covers import cover_of
from tunehelm.sources.folders.path_names import tags_from_path
from tunehelm.sources.folders.probing import probe
from tunehelm.sources.folders.reading import MusicFiles
from tunehelm.sources.folders.tags import mention_of
from tunehelm.sources.folders.walking import walk

JPEG, PNG = b"\xff\xd8\xff\xe0 a picture", b"\x89PNG another"


def read(folder):
    found = walk(folder)
    tracks = MusicFiles(found, found.root).read(list(found.music), silent)
    return [track.mention for track in tracks], dict(found.faults)


def id3(*frames):
    """An ID3v2.3 tag of under 128 bytes."""
    body = b"".join(name + len(data).to_bytes(4) + b"\0\0" + data for name, data in frames)
    return b"ID3\3\0\0" + len(body).to_bytes(4) + body


def test_the_samples(samples):
    mentions, faults = read(samples / "audio")
    by_file = {Path(it.locations[0].path).name: it for it in mentions}
    assert faults == {"damaged, or not audio": [str(samples / "audio/broken.mp3")]}
    assert all(1000 <= it.columns["duration_ms"] < 1100 for it in mentions)
    untagged, slashed = by_file.pop("07 - untagged.wav"), by_file.pop("dcvolt_v23.mp3")
    assert (untagged.title, untagged.artists, untagged.columns["track_number"]) == (
        "untagged",
        (),
        7,
    )
    assert (slashed.title, slashed.artists) == ("#1 Signal", ("DC/Volt",))
    assert len(by_file) == 5
    for it in by_file.values():
        assert (it.title, it.album) == ("Two Shores", "Tidewater")
        assert it.artists == ("Marrow Lanterns", "Zoë Ångqvist")
        assert it.codes == Codes("321fdf34-db8b-45cf-b624-1a7a61bdb58b", "ZZAAA9800230")
        assert (it.columns["year"], it.columns["track_number"]) == (1998, 3)
        assert it.columns["album_artist"] == "Marrow Lanterns"
    assert by_file["vorbis.flac"].genres == ("Rock", "Folk")


@pytest.mark.parametrize("suffix", CODECS)
def test_the_content_decides_the_format_and_a_retag_keeps_the_fingerprint(music, suffix):
    path = music_file(music / f"a{suffix}", seconds=1, title="One", artist="Ash")
    first = probe(str(path))
    assert (first.tags["title"], first.tags["artist"][0]) == (["One"], "Ash")
    assert 900 < first.duration_ms < 1300
    assert (
        probe(str(music_file(music / f"b{suffix}", 500, seconds=1))).fingerprint
        != first.fingerprint
    )
    wrong = retag(path, title="Two", comment="long " * 6000).rename(music / "a.mp2")
    second = probe(str(wrong))
    assert (second.tags["title"], second.fingerprint) == (["Two"], first.fingerprint)


def test_a_long_ogg_has_its_whole_length(music):
    path = music_file(music / "a.ogg", 437.3, seconds=120, title="Long")
    assert path.stat().st_size > 300_000  # so that its middle is passed over
    assert (probe(str(path)).duration_ms, probe(str(path)).tags["title"]) == (120_000, ["Long"])


def test_tags_at_the_end_of_an_mp3_are_not_audio(music):
    path = music_file(music / "a.mp3")
    before = probe(str(path)).fingerprint
    ape = b"APETAGEX" + (2000).to_bytes(4, "little") + (32).to_bytes(4, "little") + bytes(16)
    path.write_bytes(path.read_bytes() + ape + b"TAGOld title".ljust(128, b"\0"))
    assert (probe(str(path)).fingerprint, probe(str(path)).tags["title"]) == (before, ["Old title"])


@field_fault("wrong extension")
def test_alac_and_a_file_with_no_suffix_are_read(music):
    music_file(music / "a.m4a", codec="alac", title="Lossless")
    music_file(music / "b.flac", title="Bare").rename(music / "b")
    assert [it.title for it in read(music)[0]] == ["Lossless", "Bare"]


def test_what_only_looks_like_music_is_left_out(music):
    whole = music_file(music / "cut.m4a").read_bytes()
    (music / "cut.m4a").write_bytes(whole[: len(whole) // 3])
    (music / "page.mp3").write_text("<html>Not found</html>" * 50)
    (music / "tag.mp3").write_bytes(id3((b"TIT2", b"\0Only a tag")))
    (music / "script.mp3").write_text("ffconcat version 1.0\nfile real.wav\n")
    (music / "empty.flac").touch()
    os.mkfifo(music / "pipe.mp3")
    music_file(music / "real.wav")
    mentions, faults = read(music)
    assert [it.title for it in mentions] == ["real"]
    assert {reason: len(paths) for reason, paths in faults.items()} == {
        "damaged, or not audio": 4,
        "empty file": 1,
    }


@pytest.mark.parametrize(
    ("tags", "artists"),
    [
        ({"artist": ["A feat. B"]}, ("A", "B")),
        ({"artist": ["A; B / C"]}, ("A", "B", "C")),
        ({"artist": ["AC/DC"], "albumartist": ["AC/DC"]}, ("AC/DC",)),
        ({"artist": ["Earth, Wind & Fire"]}, ("Earth, Wind & Fire",)),
        ({"artist": ["Ash & Birch", "Ash", "Birch"]}, ("Ash", "Birch")),
        ({"artist": ["Ash & Birch", "Ash\0Birch"]}, ("Ash", "Birch")),
        ({"artist": ["Ash Trio", "Ash"]}, ("Ash Trio", "Ash")),
        ({"artist": ["Ash/Birch"], "albumartist": ["Ash"]}, ("Ash", "Birch")),
        ({"artist": ["Unknown Artist"], "albumartist": ["Ash"]}, ("Ash",)),
        ({"albumartist": ["Various Artists"]}, ()),
    ],
)
@field_fault("guest artists")
def test_every_credited_artist_counts_and_names_stay_whole(tags, artists):
    assert mention_of(tags).artists == artists


@pytest.mark.parametrize(
    ("tags", "year"),
    [
        ({"year": ["26/09/2011"]}, 2011),
        ({"year": ["20110926"], "originalyear": ["0000"]}, 2011),
        ({"year": ["2011"], "original year": ["1969"]}, 1969),
        ({"year": ["0"]}, None),
    ],
)
def test_the_year_is_the_original_one(tags, year):
    assert mention_of(tags).columns.get("year") == year


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("Ash/Leaves/03 Fall", "Ash|Leaves|Fall|3||"),
        ("Ash/1999 - Leaves/CD 2/03. Fall - Live", "Ash|Leaves|Fall - Live|3|2|1999"),
        ("Ash - Leaves (1999)/2-03 Fall", "Ash|Leaves|Fall|3|2|1999"),
        ("Ash/Ash - Leaves/03 Fall", "Ash|Leaves|Fall|3||"),
        ("Various Artists/Hits/03 - Ash - Fall", "Ash|Hits|Fall|3||"),
        ("Ash - Leaves - 03 - Fall", "Ash||Fall|3||"),
        ("ash_-_the_fall", "ash||the fall|||"),
        ("99 Luftballons", "||99 Luftballons|||"),
        ("Music/Leaves/MP3/03 Fall", "|Leaves|Fall|3||"),
        ("1979", "||1979|||"),
        ("caf\udce9", "||café|||"),
    ],
)
@field_fault("no tags")
def test_a_path_names_an_untagged_file(path, names):
    *folders, stem = path.split("/")
    it = mention_of(tags_from_path(folders, stem))
    numbers = [f"{it.columns.get(name, 0):.0f}" for name in ("track_number", "disc_number", "year")]
    assert (
        "|".join(["".join(it.artists), it.album, it.title, *(n.lstrip("0") for n in numbers)])
        == names
    )


def sheet(titles, performer="Ash", file="Album.wav"):
    tracks = [
        f'  TRACK 0{n + 1} AUDIO\r\n    TITLE "{title}"\r\n'
        f"    INDEX 00 00:0{max(n - 1, 0)}:70\r\n    INDEX 01 00:0{n}:{15 * n:02}\r\n"
        for n, title in enumerate(titles)
    ]
    head = f'REM DATE 1971\r\nPERFORMER "{performer}"\r\nTITLE "Leaves"\r\nFILE "{file}" WAVE\r\n'
    return head + "".join(tracks)


@pytest.mark.parametrize(
    ("encoding", "performer", "titles"),
    [
        ("utf-8-sig", "Zoë", ["Été", "Two", "Three"]),
        ("utf-16", "Zoë", ["Été", "Two", "Three"]),
        ("cp1252", "Zoë Ångqvist", ["Café Noir", "Für dich", "Three"]),
        ("cp1252", "Ash", ["Don’t Go", "Two", "Déjà vu"]),
        ("cp1251", "Белые мосты", ["Первый снег", "Дорога домой", "Звезда"]),
        ("cp932", "青い鳥たち", ["はじまりの歌", "夜のピアノ", "さよなら"]),
        ("gbk", "蓝色的鸟", ["我们的故事", "夜晚的钢琴", "再见朋友"]),
    ],
)
def test_a_cue_sheet_cuts_the_flac_that_its_wav_became(music, encoding, performer, titles):
    music_file(music / "album.flac", seconds=3, title="Whole", genre="Folk", isrc="ZZAAA9800230")
    (music / "rip.cue").write_bytes(sheet(titles, performer).encode(encoding))
    mentions, faults = read(music)
    assert [it.title for it in mentions] == titles
    assert [it.locations[0][1:] for it in mentions] == [(0, 1200), (1200, 2400), (2400, None)]
    assert [it.columns["duration_ms"] for it in mentions] == [1200, 1200, 600]
    assert {(it.artists, it.album, it.genres, it.columns["year"], it.codes) for it in mentions} == {
        ((performer,), "Leaves", ("Folk",), 1971, Codes())
    }
    assert not faults


def test_an_embedded_sheet_and_one_for_split_files(music):
    music_file(music / "a/whole.flac", seconds=2, cuesheet=sheet(["One", "Two"]))
    music_file(music / "b/1.flac", 300, title="Tagged")
    music_file(music / "b/2.flac", 400)
    (music / "b/split.cue").write_text(
        'FILE "1.wav" WAVE\nTRACK 01 AUDIO\nTITLE "First"\nINDEX 01 00:00:00\n'
        'TRACK 02 AUDIO\nTITLE "Second"\nINDEX 00 00:00:30\nFILE "2.wav" WAVE\nINDEX 01 00:00:00\n'
    )
    (music / "b/stray.cue").write_text(sheet(["X", "Y"], file="gone.wav"))
    mentions, faults = read(music)
    assert [(it.title, it.locations[0].start_ms) for it in mentions] == [
        ("One", 0),
        ("Two", 1200),
        ("Tagged", 0),
        ("Second", 0),
    ]
    assert faults == {"CUE sheet names no file beside it": [str(music / "b/stray.cue")]}


def test_a_sheet_for_a_longer_file_is_reported(music):
    path = music_file(music / "Album.flac", seconds=2)
    (music / "rip.cue").write_text(sheet(["One", "Two", "Three"]))
    mentions, faults = read(music)
    assert [it.columns["duration_ms"] for it in mentions] == [1200, 800]
    assert faults == {"CUE tracks that start after its end": [str(path)]}


@pytest.mark.parametrize("named", ["Album.flac", "rip.cue"])
def test_a_sheet_or_its_file_may_be_named_alone(music, named):
    music_file(music / "Album.flac", seconds=2)
    music_file(music / "Other.flac", 300, seconds=2)
    (music / "rip.cue").write_text(sheet(["One", "Two"]))
    assert [it.title for it in read(music / named)[0]] == ["One", "Two"]
    assert [it.title for it in read(music / "Other.flac")[0]] == ["Other"]


def test_cover_art_is_embedded_or_else_beside_the_file(music):
    path = music_file(music / "Leaves/CD1/a.mp3")
    assert cover_of(str(path)) is None
    (music / "Leaves/back.jpg").write_bytes(JPEG)
    (music / "Leaves/cover.jpg").write_text("<svg onload='...'/>")
    (music / "Leaves/Folder.JPG").write_bytes(PNG)
    assert cover_of(str(path)) == (PNG, "image/png")
    path.write_bytes(id3((b"APIC", b"\0text/html\0\3\0" + JPEG)) + path.read_bytes())
    assert cover_of(str(path)) == (JPEG, "image/jpeg")


def bare_mp3(path, *parts):
    """With no header that gives its length. Each part is a number of seconds and a bit rate."""
    with path.open("wb") as file:
        for seconds, bit_rate in parts:
            encoder = av.CodecContext.create("libmp3lame", "w")
            encoder.sample_rate, encoder.layout, encoder.format = 16_000, "mono", "s16p"
            encoder.bit_rate = bit_rate
            noise = np.random.default_rng(0).integers(-9000, 9000, (1, 16_000 * seconds), "i2")
            frame = av.AudioFrame.from_ndarray(noise, "s16p", "mono")
            frame.rate = 16_000
            file.writelines(map(bytes, encoder.encode(frame) + encoder.encode(None)))
    return str(path)


@pytest.mark.parametrize("rates", [(8000, 128_000), (128_000, 32_000)])
def test_a_variable_rate_mp3_with_no_header_is_measured_and_heard(music, rates):
    path = bare_mp3(music / "a.mp3", (2, rates[0]), (24, rates[1]))
    assert probe(path).duration_ms == pytest.approx(26_000, abs=300)
    assert hear(path).fault is None


def test_a_constant_rate_mp3_with_no_header_is_not_read_through(music, monkeypatch):
    path = bare_mp3(music / "a.mp3", (9, 64_000))
    monkeypatch.delattr(av, "open")
    assert probe(path).duration_ms == pytest.approx(9000, abs=150)
