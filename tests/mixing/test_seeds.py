import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import DAY, NOW, dataset, ids_of, track, tracks_by

from tunehelm.catalog.arrays import Texts
from tunehelm.catalog.dataset import NOBODY
from tunehelm.engine import Engine
from tunehelm.errors import InputError
from tunehelm.mixing.listeners import find_listener
from tunehelm.mixing.lookup import containing
from tunehelm.mixing.method import Context
from tunehelm.mixing.request import MixRequest
from tunehelm.mixing.seeds import resolve_seeds

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=300)
LIBRARY = dataset(
    [
        track("t1", "Miles Davis", "So What", genres=["Jazz"], path="/music/Miles/01.flac"),
        track("t2", "Miles Davis", "So What (Live)", genres=["Jazz"], path="/music/Live/01.flac"),
        track("t3", "P!nk", "So What", genres=["Pop"]),
        track("t4", "Björk", "Jóga", path=unicodedata.normalize("NFD", "/music/Björk/Jóga.mp3")),
        track("t5", "AC/DC", "Jazz", path="rock\\jazz.mp3"),
        track("t6", "The Beatles", "T99"),
        track("t7", "Кино", "Группа крови"),
        track("t8", "U2", "Route x7"),
        track("pop", "Bad Company", "Bad Company"),
        track("t9", "Bad Company", "Company"),
    ],
    {"Road Trip": ["t4", "t3", "t2"], "Hits": ["t2", "t3", "t9"], "Empty": []},
)


def resolve(*seeds, data=LIBRARY, listener=NOBODY, seed=0):
    return resolve_seeds(
        data, list(seeds), Context(np.zeros(0, int), listener), np.random.default_rng(seed)
    )


def ids(rows, data=LIBRARY):
    return [data.catalog.ids[row] for row in rows]


@pytest.mark.parametrize(
    ("seed", "expected"),
    [
        ("pop", "pop"),
        (" t1 ", "t1"),
        ("track:t1", "t1"),
        ("/music/Miles/01.flac", "t1"),
        ("Live/01.flac", "t2"),
        ("../music/Live/01.flac", "t2"),
        (".\\Björk\\Jóga.mp3", "t4"),
        ("/mnt/share/rock/jazz.mp3", "t5"),
        ("playlist:p1", "t2 t3 t9"),
        ("Playlist: road-trip!", "t4 t3 t2"),
    ],
)
def test_a_plain_seed_needs_no_note(seed, expected):
    seeds = resolve(seed)
    assert (ids(seeds.played), ids(seeds.history)) == (expected.split(), expected.split())
    assert seeds.notes == []


@pytest.mark.parametrize(
    ("seed", "expected", "taken_as"),
    [
        ("miles davis so what", "t1", "track Miles Davis - So What."),
        ("So What by Miles Davis", "t1", "track Miles Davis - So What."),
        ("so what live", "t2", "track Miles Davis - So What (Live)."),
        ("so what", "t3", "track P!nk - So What."),
        ("Bjork - Joga", "t4", "track Björk - Jóga."),
        ("группа крови", "t7", "track Кино - Группа крови."),
        ("Bad Company - Bad Company", "pop", "track Bad Company - Bad Company."),
        ("track:jazz", "t5", "track AC/DC - Jazz."),
        ("track:t99", "t6", "track The Beatles - T99."),
        ("road trip", "t4 t3 t2", "playlist Road Trip (p0)."),
        ("ac/dc", "", "artist AC/DC."),
        ("beatles", "", "artist The Beatles."),
        ("davis", "", "artist Miles Davis."),
        ("u2", "", "artist U2."),
        ("jazz", "", "genre Jazz. For the track, write 'track:jazz'."),
    ],
)
def test_words_are_interpreted_with_a_note(seed, expected, taken_as):
    seeds = resolve(seed)
    assert ids(seeds.played) == expected.split()
    assert seeds.notes == [f"Took {seed!r} as the {taken_as}"]


@pytest.mark.parametrize(
    ("seed", "message"),
    [
        ("miles davs so wat", "Did you mean 'Miles Davis - So What'"),
        ("bjorg", "Did you mean 'Björk'"),
        ("artist:jazz", "No artist is named"),
        ("genre:jaz", "Did you mean 'Jazz'"),
        ("playlist:road trp", "Did you mean 'Road Trip'"),
        ("t99", "No track has the id 't99'. Did you mean 'track:t99'"),
        ("T1", "Did you mean 't1'"),
        ("x7", "No track, artist, genre or playlist"),
        ("01.flac", "2 files match"),
        ("Mils/01.flac", "No track has the path.*'/music/Miles/01.flac'"),
        (" ", "A seed has 1 to"),
        ("x" * 5000, "A seed has 1 to"),
    ],
)
def test_a_bad_seed_names_its_fault(seed, message):
    with pytest.raises(InputError, match=message):
        resolve(seed)


def test_a_relative_path_starts_at_the_working_folder(tmp_path, monkeypatch):
    data = dataset([track("far", path="/x/01.mp3"), track("here", path=str(tmp_path / "01.mp3"))])
    monkeypatch.chdir(tmp_path)
    assert ids(resolve("01.mp3", data=data).played, data) == ["here"]


@SEEDED
@given(st.sampled_from(["", "artist:", "genre:", "track:", "playlist:", "~/"]), st.text())
def test_any_text_is_a_seed_or_an_input_error(prefix, text):
    try:
        assert len(resolve(prefix + text).history)
    except InputError as error:
        assert "seed" in str(error) or "No " in str(error) or "match" in str(error)


@SEEDED
@given(st.lists(st.text("abé", max_size=6)), st.text("abé", min_size=1, max_size=5))
def test_searching_bytes_agrees_with_searching_each_text(texts, part):
    expected = [row for row, text in enumerate(texts) if part in text]
    assert containing(Texts.of(texts), part).tolist() == expected


def test_an_artist_is_a_theme_whose_tracks_stay_in_the_mix():
    seeds = resolve("t4", "artist:miles davis")
    (theme,) = seeds.themes
    assert (ids(theme.tracks), theme.reason, theme.is_artist) == (
        ["t1", "t2"],
        "by Miles Davis",
        True,
    )
    assert (ids(seeds.played), sorted(ids(seeds.history))) == (["t4"], ["t1", "t2", "t4"])
    mix = Engine.fit(LIBRARY, "markov").answer(MixRequest(seeds=["artist:bjork", "playlist:hits"]))
    assert sorted(ids_of(mix)) == ["pop", "t4", "t5", "t6", "t7", "t8"]


def test_a_genre_starts_from_played_tracks_for_which_it_is_central():
    tags = [f"tag {n}" for n in range(39)]
    tracks = [track(f"hit{n}", genres=[*tags, "jazz"]) for n in range(10)]
    tracks += [track(f"{kind}{n}", genres=["jazz"]) for kind in ("key", "old") for n in range(10)]
    plays = {f"hit{n}": 500 for n in range(10)} | {f"key{n}": 20 for n in range(10)}
    data = dataset(tracks, plays={"me": plays})
    draws = [ids(resolve("jazz", data=data, seed=seed).history, data) for seed in range(20)]
    assert Counter(id[:3] for draw in draws for id in draw)["key"] >= 90
    assert len({frozenset(draw) for draw in draws}) > 10
    assert resolve("jazz", data=data).themes[0].tracks.tolist() == list(range(10, 30))


def test_no_seed_starts_from_one_own_session():
    tracks = tracks_by(a=8, b=8, c=8)
    names = [track.id for track in tracks]
    sessions = [("me", NOW - DAY, names[:8]), ("me", NOW, names[8:16]), ("jo", NOW, names[16:])]
    data = dataset(tracks, sessions=sessions)
    starts = set()
    for seed in range(20):
        seeds = resolve(data=data, listener=find_listener(data, None), seed=seed)
        assert len(set(seeds.history)) == 5
        assert not len(seeds.played)
        starts.add("".join({id[0] for id in ids(seeds.history, data)}))
    assert starts == {"a", "b"}
    assert not len(resolve(data=data).history)


def test_no_seed_starts_from_counted_favourites_that_go_together():
    data = dataset(tracks_by(a=3, b=3), plays={"me": {"a0": 5, "a1": 5, "b0": 5, "b1": 5}})
    draws = {frozenset(ids(resolve(data=data, listener=0, seed=n).history, data)) for n in range(9)}
    assert draws == {frozenset(["a0", "a1"]), frozenset(["b0", "b1"])}


def test_finding_the_listener():
    def library(*names):
        return dataset(tracks_by(a=1), plays={name: {"a0": 1} for name in names})

    assert find_listener(library(), None) == find_listener(library(), "Me") == NOBODY
    assert find_listener(library("Kitchen"), None) == 0
    assert find_listener(library("Car", "Kitchen"), None) == NOBODY
    assert find_listener(library("Car", "Kitchen"), "KITCHEN") == 1
    assert find_listener(library("Car", "me"), None) == 1
    with pytest.raises(InputError, match="Use one of: Car, Kitchen"):
        find_listener(library("Car", "Kitchen"), "Shed")
    with pytest.raises(InputError, match="Did you mean 'room 17'"):
        find_listener(library(*(f"room {n}" for n in range(30))), "rom 17")


def test_a_misspelt_title_finds_its_most_played_version():
    tracks = [
        track("cover", "Pike", "Bohemian Rhapsody (Karaoke Version)"),
        track("hit", "Queen", "Bohemian Rhapsody - Remastered 2011"),
    ]
    with pytest.raises(InputError, match="Did you mean 'Queen - Bohemian Rhapsody - Remastered"):
        resolve("bohemain rapsody", data=dataset(tracks, [["hit"]]))


def test_a_mix_with_no_seed_says_when_it_passes_over_the_listeners():
    data = dataset(tracks_by(a=1), plays={"ann": {"a0": 1}, "bob": {"a0": 1}})
    assert "Use one of: ann, bob." in resolve(data=data).notes[0]
    assert resolve(data=data, listener=0).notes == resolve().notes == []


def test_a_carol_as_the_seed_leads_to_carols():
    carols = [track(f"carol{n}", f"Choir {n}", f"Christmas in Town {n}") for n in range(15)]
    others = [track(f"other{n}", f"Band {n}") for n in range(200)]
    engine = Engine.fit(dataset(carols + others), "random")

    def carols_after(*seeds):
        picks = engine.mix(list(seeds), length=10, seed=0).tracks
        return [pick.reason for pick in picks if pick.id.startswith("carol")]

    assert carols_after("carol0").count("also seasonal") >= 5
    assert len(carols_after("carol0", "other0")) <= 3


def test_a_folder_as_the_seed_is_told_how_to_mix_from_it():
    paths = {"a": "/music/Road Trip/1.mp3", "b": "/music/Road Trip Two/1.mp3"}
    engine = Engine.fit(dataset([track(id, id, path=it) for id, it in paths.items()]), "random")
    with pytest.raises(InputError, match="use --where 'path~/music/Road Trip/'"):
        engine.mix(["./music/Road Trip"])
    assert [pick.id for pick in engine.mix(where=["path~/music/Road Trip/"]).tracks] == ["a"]
