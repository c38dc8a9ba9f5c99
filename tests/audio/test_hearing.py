"""One track at a time: what is heard in it, and what can be wrong with it."""

import io
import itertools
import socket
import tracemalloc
import wave

import numpy as np
import pytest
from field_faults import field_fault
from music import SCALES, tune, write_audio

from tunehelm.audio.decoding import RATE, Reader
from tunehelm.audio.hearing import hear
from tunehelm.catalog.sounds import RECORD, Fault, Sounds
from tunehelm.model.rewards import unit_length
from tunehelm.model.sound_vectors import edge_vectors, sound_vectors

NOISE = np.random.default_rng(0).normal(0, 0.1, 10 * RATE)


def wav(samples):
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes((np.asarray(samples) * 32_000).astype("<i2").tobytes())
    return io.BytesIO(file.getvalue())


def sounds_of(*analyses):
    records = np.frombuffer(b"".join(analysis.record for analysis in analyses), RECORD)
    return Sounds.of(records, np.arange(len(records)), np.zeros(len(records), bool))


def named(samples):
    return {name: values[0] for name, values in sounds_of(hear(wav(samples))).named.items()}


def seconds(count):
    return np.arange(round(count * RATE)) / RATE


def tone(hertz, length=6.0, partials=1):
    phases = (2 * np.pi * hertz * seconds(length) % (2 * np.pi)).astype(np.float32)
    return 0.1 * sum(np.sin(n * phases) / n for n in range(1, partials + 1))


def silence(length):
    return np.zeros(round(length * RATE))


def drums(pattern, tempo, per_beat):
    time, rng = seconds(0.2), np.random.default_rng(1)
    hits = {
        "c": np.sin(2 * np.pi * 1000 * time) * np.exp(-200 * time),
        "k": np.sin(2 * np.pi * 60 * time) * np.exp(-18 * time),
        "s": 0.4 * NOISE[: len(time)] * 10 * np.exp(-30 * time),
        "h": np.diff(NOISE[: len(time) + 1]) * np.exp(-80 * time),
    }
    samples, steps = silence(11), pattern.split()
    for step in range(int(10 * tempo / 60 * per_beat)):
        at = round((step * 60 / tempo / per_beat + rng.uniform(0, 0.012)) * RATE)  # a human hand
        for hit in steps[step % len(steps)].strip("."):
            samples[at : at + len(time)] += hits[hit] / 3
    return samples


@pytest.mark.parametrize(
    ("pattern", "per_beat", "tempos"),
    [
        ("c", 1, (56, 72, 97, 120, 143, 170, 196)),
        ("k s s", 1, (66, 105, 180)),
        ("kh h sh h", 2, (82, 101, 133, 165)),
        ("kh . h sh . h", 3, (70, 116, 152)),
        ("kh h h h sh h h h", 4, (78, 124, 174)),
    ],
    ids=["metronome", "waltz", "rock", "shuffle", "sixteenths"],
)
def test_tempo_is_right(pattern, per_beat, tempos):
    found = [named(drums(pattern, tempo, per_beat))["tempo"] for tempo in tempos]
    assert found == pytest.approx(tempos, rel=0.01)


@pytest.mark.parametrize("mode", SCALES)
def test_every_key_is_right_under_drums(mode):
    for key in range(12):
        tempo = 80 + 7 * key
        heard = named(tune(key, 6, tempo=tempo, key=key, mode=mode))
        assert (heard["key"], heard["mode"]) == (key, mode == "major")
        assert heard["tempo"] == pytest.approx(tempo, rel=0.01)


@pytest.mark.parametrize(
    ("bars", "mode"),
    [
        ([[0, 4, 7]], 1),
        ([[0, 3, 7]], 0),
        ([[note] for note in (0, 2, 4, 5, 7, 9, 11, 12)], 1),
        ([[note] for note in (0, 2, 3, 5, 7, 8, 11, 12)], 0),
        ([[2, 5, 9], [7, 11, 14], [0, 4, 7], [0, 4, 7]], 1),
        ([[0, 3, 7], [5, 8, 12], [7, 11, 14], [0, 3, 7]], 0),
    ],
    ids=["major triad", "minor triad", "major scale", "minor scale", "ii V I", "i iv V i"],
)
@pytest.mark.parametrize(("key", "cents", "partials"), [(2, 0, 1), (8, -35, 6), (5, 30, 3)])
def test_key_is_right_in_any_tuning(bars, mode, key, cents, partials):
    tonic, length = 130.81 * 2 ** ((key + cents / 100) / 12), 4 / len(bars)
    chords = [sum(tone(tonic * 2 ** (n / 12), length, partials) for n in bar) for bar in bars]
    heard = named(np.concatenate(chords))
    assert (heard["key"], heard["mode"]) == (key, mode)


@pytest.mark.parametrize(
    "samples",
    [NOISE, tone(440), sum(tone(hertz, partials=7) for hertz in (130.8, 164.8, 196)), NOISE[:900]],
    ids=["noise", "tone", "chord", "blip"],
)
@field_fault("no beat")
def test_with_no_beat_tempo_is_unknown_and_the_rest_is_finite(samples):
    sounds = sounds_of(hear(wav(samples)))
    assert np.isnan(sounds.named["tempo"][0])
    assert np.isnan(sounds.dj_mc[0]).tolist() == [True] * 4 + [False] * 30
    assert np.isfinite(np.hstack([sounds.body, sounds.starts, sounds.ends])).all()


def test_named_descriptors_are_in_their_units():
    pure, noise = named(tone(1000)), named(NOISE)
    assert pure["loudness"] == pytest.approx(-23.2, abs=0.2)  # a sine at a tenth of full scale
    assert pure["brightness"] == pytest.approx(1000, rel=0.03)
    assert noise["brightness"] == pytest.approx(3900, rel=0.03)
    assert pure["noisiness"] < 0.05 and noise["noisiness"] > 0.95
    assert np.isnan([noise["key"], noise["mode"]]).all()
    assert pure["dynamics"] < 0.5
    assert named(np.append(tone(500), tone(500) / 10))["dynamics"] == pytest.approx(20, abs=0.5)


def test_dj_mc_gets_beat_periods_loudness_and_pitch_classes():
    beat, pitch = sounds_of(hear(wav(drums("c", 120, 1))), hear(wav(tone(440)))).dj_mc
    assert beat[:4] == pytest.approx([0.5, 0.5, 0.5, 0], abs=0.005)
    assert pitch[4:8] == pytest.approx([-23.2, -23.2, -23.2, 0], abs=0.2)
    assert pitch[8:20].round().tolist() == [0] * 9 + [1, 0, 0]


def test_a_track_is_its_own_nearest_in_any_codec_volume_and_rate(tmp_path):
    copies = [("mp3", 1, 44_100), ("flac", 0.1, 22_050), ("opus", 0.1, 48_000), ("flac", 1, 48_000)]
    analyses = [
        # Pairs of tracks share a style, so that they differ only in their notes and tempo.
        hear(
            write_audio(
                tmp_path / f"a.{suffix}", gain * tune(n, 5, rate=rate, style=n // 2), rate=rate
            )
        )
        for n in range(6)
        for suffix, gain, rate in copies
    ]
    directions = unit_length(sound_vectors(sounds_of(*analyses)))
    nearest = np.argsort(-directions @ directions.T)[:, : len(copies)]
    assert (nearest // len(copies) == np.arange(24)[:, None] // len(copies)).all()


def test_a_strange_new_track_moves_no_other():
    tracks = [hear(wav(tune(n, 3))) for n in range(20)]
    before, after = (
        sound_vectors(sounds_of(*it))[:20] for it in (tracks, [*tracks, hear(wav(tone(30)))])
    )
    assert after - after[0] == pytest.approx(before - before[0], abs=1e-4)
    assert (unit_length(before) * unit_length(after)).sum(1).min() > 0.95


@pytest.mark.parametrize(
    ("suffix", "lead", "tail"), [("flac", 9, 70), ("mp3", 0, 3), ("wav", 1, 0)]
)
def test_the_start_and_end_are_the_real_ones(tmp_path, suffix, lead, tail):
    low, high = tone(200, 3, 4), tone(1500, 3, 4)
    samples = np.concatenate([silence(lead), low, NOISE, NOISE, high, silence(tail)])
    track = hear(write_audio(tmp_path / f"a.{suffix}", samples))
    starts, ends = edge_vectors(sounds_of(track, *(hear(wav(it)) for it in (low, high, NOISE))))
    assert track.fault is None
    assert np.linalg.norm(starts[1:] - starts[0], axis=1).argmin() == 0
    assert np.linalg.norm(ends[1:] - ends[0], axis=1).argmin() == 1


@pytest.mark.parametrize("suffix", ["flac", "mp3"])
@field_fault("album in one file")
def test_a_span_is_heard_without_its_neighbours(tmp_path, suffix):
    parts = [
        tune(0, 8, tempo=90, key=1),
        tune(1, 22, tempo=130, key=7),
        tune(2, 6, tempo=110, key=4),
    ]
    album = write_audio(tmp_path / f"album.{suffix}", np.concatenate(parts))
    spans = [hear(album, 0, 8000), hear(album, 8000, 30_000), hear(album, 30_000)]
    sounds = sounds_of(*spans)
    assert [span.fault for span in spans] == [None] * 3
    assert sounds.named["tempo"] == pytest.approx([90, 130, 110], rel=0.01)
    assert sounds.named["key"].tolist() == [1, 7, 4]
    assert sounds.ends == pytest.approx(sounds_of(*(hear(wav(it)) for it in parts)).ends, abs=1)
    assert hear(album, 99_000).fault == Fault.UNDECODABLE


@pytest.mark.parametrize("length", [2, 60])
@field_fault("silent file")
def test_silence_and_dither_are_silent(length):
    dither = np.random.default_rng(0).integers(-1, 2, length * RATE) * 1.01 / 32_000
    assert hear(wav(silence(length))).fault == hear(wav(dither)).fault == Fault.SILENT


def test_music_after_long_silence_is_found():
    assert named(np.append(silence(200), tune(0, 8, key=3)))["key"] == 3


@field_fault("very long track")
def test_a_long_track_takes_no_more_reading_or_memory(tmp_path, monkeypatch):
    def cost(minutes):
        path = tmp_path / "long.wav"
        path.write_bytes(wav(np.tile(NOISE.astype(np.float32), 6 * minutes)).getvalue())
        lengths.clear()
        tracemalloc.start()
        assert hear(path).record
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return sum(lengths), peak

    def counted(reader, start, length):
        lengths.append(len(samples := read(reader, start, length)))
        return samples

    lengths, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", counted)
    (short, small), (long, large) = cost(1), cost(15)
    assert long == pytest.approx(short, rel=0.01) and short < 21 * RATE
    assert large < 1.1 * small


@pytest.mark.parametrize("suffix", ["flac", "mp3", "m4a", "opus"])
@pytest.mark.parametrize("length", [10, 24])
@field_fault("damaged stretch")
def test_a_damaged_stretch_is_flagged_and_the_rest_is_used(tmp_path, suffix, length):
    path = write_audio(tmp_path / f"a.{suffix}", tune(0, length, key=5))
    assert hear(path).fault is None
    data = bytearray(path.read_bytes())
    at, size = len(data) // 2, len(data) // 20
    data[at : at + size] = np.random.default_rng(0).bytes(size)
    analysis = hear(io.BytesIO(data))
    assert analysis.fault == Fault.DAMAGED
    assert sounds_of(analysis).named["key"] == 5


@pytest.mark.parametrize("suffix", ["flac", "mp3", "wav", "opus"])
@pytest.mark.parametrize("length", [10, 24])
def test_a_cut_off_file_is_flagged_and_the_rest_is_used(tmp_path, suffix, length):
    data = write_audio(tmp_path / f"a.{suffix}", tune(0, length, key=5)).read_bytes()
    analysis = hear(io.BytesIO(data[: len(data) // 3]))
    assert (analysis.fault, analysis.detail) == (Fault.DAMAGED, "it ends early")
    assert sounds_of(analysis).named["key"] == 5


@pytest.mark.parametrize(
    ("suffix", "codec", "name"),
    [
        ("m4a", "alac", "a.m4a"),
        ("flac", None, "a.mp3"),
        ("mp3", None, "a.wav"),
        ("opus", None, "a"),
    ],
)
@field_fault("wrong extension")
def test_the_content_decides_the_format(tmp_path, suffix, codec, name):
    path = write_audio(tmp_path / f"b.{suffix}", tune(key=9), codec=codec).rename(tmp_path / name)
    assert sounds_of(hear(path)).named["key"] == 9


def test_an_mp3_with_huge_tags_is_heard(tmp_path):
    path = write_audio(tmp_path / "a.mp3", tune(key=9), lyrics="la " * 1_000_000)
    assert sounds_of(hear(path)).named["key"] == 9


def test_samples_that_are_not_numbers_do_not_spread(tmp_path):
    samples = tune(key=9)
    samples[[5000, 9000, 20_000]] = np.nan, np.inf, 1e30
    sounds = sounds_of(hear(write_audio(tmp_path / "a.wav", samples, codec="pcm_f32le")))
    assert np.isfinite(sounds.body).all() and sounds.named["key"] == 9


def test_an_encrypted_file_is_protected(tmp_path):
    keys = {"encryption_key": "ab" * 16, "encryption_kid": "cd" * 16}
    path = write_audio(tmp_path / "a.m4a", options={"encryption_scheme": "cenc-aes-ctr", **keys})
    assert hear(path).fault == Fault.PROTECTED
    fair_play = write_audio(tmp_path / "b.m4a").read_bytes().replace(b"mp4a", b"drms")
    assert hear(io.BytesIO(fair_play)).fault == Fault.PROTECTED


@pytest.mark.parametrize(
    "content", [b"", b"not music " * 500, b"fLaC" + bytes(99), b"ID3\4\0\0\0\0\0\0"]
)
def test_what_is_not_audio_is_undecodable(tmp_path, content):
    (tmp_path / "a.mp3").write_bytes(content)
    assert hear(tmp_path / "a.mp3").fault == Fault.UNDECODABLE


@pytest.mark.parametrize("good_reads", [0, 4, 9])
def test_a_stream_that_fails_is_unreadable_and_not_damaged(good_reads):
    class Failing(io.BytesIO):
        def read(self, size=-1):
            if next(reads) >= good_reads:
                raise ConnectionResetError(104, "Connection reset")
            return super().read(size)

    reads = itertools.count()
    assert hear(Failing(wav(NOISE).getvalue()))[2:] == (Fault.UNREADABLE, "Connection reset")


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile real.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nreal.mp3\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{url}/real.mp3\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_script_opens_nothing_else(tmp_path, monkeypatch, script):
    monkeypatch.chdir(write_audio(tmp_path / "real.mp3").parent)
    with socket.create_server(("127.0.0.1", 0)) as server:
        path = tmp_path / "list.m3u8"
        path.write_text(script.format(url=f"http://127.0.0.1:{server.getsockname()[1]}"))
        with path.open("rb") as file:
            assert hear(path).fault == hear(file).fault == Fault.UNDECODABLE
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
