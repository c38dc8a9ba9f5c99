import io

import av
import numpy as np
import pytest
from homes import write_table
from served import AWKWARD_ID, RATE, ended, ids, serving, write_tone

from tunehelm import Library

TONES = [300, 500, 700]
PNG = b"\x89PNG\r\n\x1a\n and so on"
CUE = """FILE "whole.wav" WAVE
  TRACK 01 AUDIO
    TITLE "first"
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "middle"
    INDEX 01 00:01:00
  TRACK 03 AUDIO
    TITLE "last"
    INDEX 01 00:02:00
"""


def convert(source, path, codec, rate=RATE):
    with av.open(str(source)) as given, av.open(str(path), "w") as output:
        stream = output.add_stream(codec, rate, layout="stereo")
        for frame in [*given.decode(audio=0), None]:
            output.mux(stream.encode(frame))


def heard(reply):
    """The pitch of each second, and the length in seconds."""
    with av.open(io.BytesIO(reply.content)) as file:
        frames = list(file.decode(audio=0))
    left, rate = np.hstack([frame.to_ndarray()[0, ::2] for frame in frames]), frames[0].rate
    seconds = [left[at : at + rate] for at in range(0, len(left) - rate // 2, rate)]
    return [np.abs(np.fft.rfft(it, rate)).argmax() for it in seconds], len(left) / rate


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("media")
    (album := folder / "album").mkdir()
    whole = write_tone(album / "whole.wav", TONES)
    (album / "whole.cue").write_text(CUE)
    (album / "cover.png").write_bytes(PNG)
    (loose := folder / "loose").mkdir()
    convert(whole, loose / "alac.m4a", "alac", 96_000)
    convert(whole, loose / "aiff.aiff", "pcm_s16be")
    convert(whole, loose / "aac.m4a", "aac")
    convert(whole, loose / "flac.flac", "flac")
    (loose / "flac.flac").rename(loose / "misnamed.mp3")
    (loose / "notes.mp3").write_text("private words")
    paths = [*loose.iterdir(), loose / "gone.mp3"]
    rows = [{"track_id": it.stem, "title": it.stem, "artist": "A", "path": it} for it in paths]
    with Library.open(folder / "home") as library:
        library.import_path(album, write_table(folder / "tracks.csv", rows))
        library.train("random")
    with serving(folder / "home", "random") as site:
        yield site.owner


def test_a_range_of_any_id_is_those_bytes_of_the_file(site):
    content = (site.library.home.parent / "tone.wav").read_bytes()

    def get(wanted):
        return site.bob.get("/v1/audio", params={"id": AWKWARD_ID}, headers={"Range": wanted})

    reply = get("bytes=100-199")
    assert (reply.status_code, reply.content) == (206, content[100:200])
    assert reply.headers["content-range"] == f"bytes 100-199/{len(content)}"
    assert get("bytes=-7").content == content[-7:]
    assert get(f"bytes={len(content)}-").status_code == 416


def test_audio_is_never_served_by_path(site):
    path = site.library.home.parent / "music" / "1.wav"
    for route in ("audio", "cover"):
        assert site.owner.get(f"/v1/{route}", params={"id": str(path)}).status_code == 404


@pytest.mark.parametrize(("title", "tone"), [("first", 300), ("middle", 500), ("last", 700)])
def test_a_cue_track_is_cut_out_to_the_sample(music, title, tone):
    id_ = ids(music.get("/v1/search", params={"q": title}))[0]
    assert heard(music.get("/v1/audio", params={"id": id_})) == ([tone], 1)
    cover = music.get("/v1/cover", params={"id": id_})
    assert (cover.content, cover.headers["content-type"]) == (PNG, "image/png")


@pytest.mark.parametrize("id_", ["alac", "aiff"])
def test_what_browsers_cannot_play_is_decoded(music, id_):
    reply = music.get(f"/v1/audio?id={id_}")
    assert reply.headers["content-type"] == "audio/flac"
    assert heard(reply) == (TONES, pytest.approx(3, abs=0.01))
    part = music.get(f"/v1/audio?id={id_}", headers={"Range": "bytes=5000-"})
    assert part.content == reply.content[5000:]


@pytest.mark.parametrize(("id_", "kind"), [("aac", "audio/mp4"), ("misnamed", "audio/flac")])
def test_the_content_decides_the_type(music, id_, kind):
    assert music.get(f"/v1/audio?id={id_}").headers["content-type"] == kind


@pytest.mark.parametrize("id_", ["notes", "gone"])
def test_a_file_that_is_not_audio_is_not_served(music, id_):
    reply = music.get(f"/v1/audio?id={id_}")
    assert reply.status_code == 404
    assert "private" not in reply.text
    assert "loose" not in reply.text
    assert music.get(f"/v1/cover?id={id_}").status_code == 204


def test_analysis_is_a_job_that_counts_what_it_could_not_read(music):
    job = ended(music, music.post("/v1/jobs", json={"kind": "analyze"}).json())
    assert (job["state"], job["done"]) == ("done", 1)
    assert job["summary"]["analyzed"] == music.get("/v1/status").json()["analyzed"] == 7
    assert "notes.mp3" in str(job["summary"]["problems"])
