"""The field faults that no one part answers for: from a user's files to a mix."""

import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from field_faults import KINDS, field_fault
from homes import write_table
from music import tune, write_audio
from served import ids, serving
from stores import SAMPLES, START
from toys import ids_of

from tunehelm import InputError


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def add(library, *tables):
    paths = (library.home.with_name(f"{number}.csv") for number in range(len(tables)))
    return library.import_path(*map(write_table, paths, tables))


def track(id_, artist=None, title=None, **columns):
    return {"track_id": id_, "artist": artist or f"Band {id_}", "title": title or id_, **columns}


def fillers(count, **columns):
    return [track(f"t{number}", **columns) for number in range(count)]


def mix(library, *seeds, **fields):
    return library.mix(seeds, method="random", **fields)


def test_every_kind_has_a_test():
    sources = (path.read_text("utf-8") for path in Path(__file__).parents[1].rglob("test_*.py"))
    assert {kind for text in sources for kind in re.findall(r'@field_fault\("(.*)"', text)} == {
        *KINDS
    }


@field_fault("no tags")
@field_fault("no beat")
def test_an_untagged_drone_is_named_analysed_and_mixed(library, tmp_path):
    drone = 0.3 * np.sin(np.arange(4 * 22_050) / 10)
    write_audio(tmp_path / "Music/Ash/Leaves/01 Drone.wav", drone)
    write_audio(tmp_path / "Music/Elm/Roots/02 Reel.wav", tune(tempo=120))
    library.import_path(tmp_path / "Music")
    assert not library.analyze(workers=1).faults
    [pick] = library.similar("elm reel", method="random").tracks
    assert (pick.artists, pick.album, pick.title) == (["Ash"], "Leaves", "Drone")
    assert [it.title for it in mix(library, where="tempo>0").tracks] == ["Reel"]
    assert library.status().analyzed == 2


@field_fault("guest artists")
def test_a_guest_is_spaced_like_any_artist(library):
    credits = ["Ash", "Birch feat. Ash", "Elm; Ash", "AC/DC", "Earth, Wind & Fire"]
    add(library, [*(track(f"c{at}", it) for at, it in enumerate(credits)), *fillers(4)])
    for seed in range(3):
        artists = [pick.artists for pick in mix(library, length=9, seed=seed).tracks]
        assert [at for at, names in enumerate(artists) if "Ash" in names] == [0, 4, 8]
    assert ["AC/DC"] in artists and ["Earth, Wind & Fire"] in artists


@field_fault("versions of a song")
@field_fault("wrong merge")
def test_a_mix_holds_one_version_of_a_song_and_both_parts_of_a_suite(library):
    titles = [
        "Tide",
        "Tide",
        "Tide - 2011 Remaster",
        "Tide (Live)",
        "Suite, Part 1",
        "Suite, Part 2",
    ]
    rows = [track(f"v{at}", "Pike", title, album=f"Album {at}") for at, title in enumerate(titles)]
    add(library, [*rows, *fillers(9)])
    held = set(ids_of(mix(library)))
    assert len(held & {"v0", "v1", "v2", "v3"}) == 1 and held >= {"v4", "v5"}
    for version in range(4):
        assert len(mix(library, f"v{version}").tracks) == 11


@field_fault("song on several albums")
@field_fault("wrong merge")
def test_a_listen_goes_to_its_own_album_until_the_match_is_split(library):
    copies = [track(it, "Pike", "Tide", album=it, path=f"/{it}.mp3") for it in ("Hits", "Shore")]
    add(library, copies, [{"artist": "Pike", "title": "Tide", "album": "Shore", "time": START}])

    def played():
        data = library.engine("popular").method.data
        return [data.catalog.ids[row] for row in data.sequences.tracks.values]

    assert (played(), library.status().plays) == (["Shore"], 1)
    listened = library.entries_of("Shore")[-1].number
    library.split_match(listened)
    assert played() != ["Shore"]
    library.undo_match(listened)
    assert played() == ["Shore"]


@field_fault("podcast rows")
def test_rows_with_null_titles_are_counted(library, tmp_path):
    export = SAMPLES / "spotify_extended/Streaming_History_Audio_2019-2024_0.json"
    song = json.loads(export.read_bytes())[0]
    blank = song | {key: None for key in song if key.startswith(("master_", "spotify_"))}
    rows = [blank | {"episode_name": "News"}, blank, song]
    (tmp_path / "endsong.json").write_text(json.dumps(rows))
    [summary] = library.import_path(tmp_path / "endsong.json").files
    assert summary.left_out == {"podcast, audiobook or video": 1, "no artist or no title": 1}
    assert summary.counts["listens"].added == 1


def sounding(id_, place, **columns):
    """A track at a place from 0 to 1 along an arc of sound."""
    sound = {"energy": np.sin(3 * place), "valence": place, "acousticness": 1 - place}
    return track(id_, **sound, **columns)


@field_fault("one new track")
def test_a_new_track_is_a_seed_at_once_and_moves_no_other(library):
    def near(seed):
        return set(ids_of(library.similar(seed, length=2, method="random")))

    add(library, [sounding(f"t{number}", number / 40) for number in range(40)])
    before = [near(seed) for seed in ("t5", "t12", "t35")]
    add(library, [sounding("new", 25.5 / 40)])
    assert near("new") == {"t25", "t26"}
    assert [near(seed) for seed in ("t5", "t12", "t35")] == before


@field_fault("out of place")
def test_carols_books_sets_and_skits_stay_out_on_every_route(library):
    song = {"genres": "Rock", "duration_ms": 200_000}
    odd = {
        "carol": {"title": "Last Christmas"},
        "book": {"genres": "Audiobook"},
        "set": {"duration_ms": 7_200_000},
        "skit": {"duration_ms": 10_000},
    }
    songs = [sounding(f"t{number}", number / 12, **song) for number in range(12)]
    add(library, [*songs, *(sounding(id_, 0.5, **song | it) for id_, it in odd.items())])
    library.train("random")
    radio, asked = library.radio("t0", method="random"), {"seeds": ["t0"], "length": 20}
    with serving(library.home, "random") as site:
        routes = [
            ids_of(mix(library, "t0")),
            ids_of(mix(library, "t0", toward="t11")),
            ids_of(library.similar("t0", method="random")),
            [id_ for it in library.daily(method="random").mixes for id_ in ids_of(it)],
            [radio.next().id for _ in range(20)],
            *(ids(site.owner.post(f"/v1/{it}", json=asked)) for it in ("mix", "similar")),
        ]
    assert all(len(held) > 5 and odd.keys().isdisjoint(held) for held in routes)
    assert odd.keys() & ids_of(mix(library, include="seasonal")) == {"carol"}
    assert "book" in ids_of(mix(library, genres="audiobook"))


@field_fault("bunched artist")
def test_a_long_list_spaces_its_largest_artist_or_says_that_it_cannot(library):
    add(library, [*(track(f"a{number}", "Ash") for number in range(10)), *fillers(28)])
    whole = mix(library, length=38, seed=0)
    places = [at for at, pick in enumerate(whole.tracks) if pick.artists == ["Ash"]]
    assert len(places) == 10 and min(b - a for a, b in pairwise(places)) == 4
    assert whole.notes == []
    assert mix(library, length=38, artist_gap=5).notes[0].startswith("Artist spacing")


@field_fault("narrow library")
@field_fault("inexact seed")
def test_a_small_unplayed_library_mixes_by_its_tags_and_explains_a_short_mix(library):
    rows = [track(f"{genre}{n}", genres=genre) for genre in ("dub", "folk") for n in range(6)]
    add(library, [*rows, track("seed", "Marrow Lanterns", "Harbour Lights", genres="folk")])
    made = library.mix("seed", seed=0)
    assert [id_[:4] for id_ in ids_of(made)[:4]] == ["folk"] * 4
    assert made.notes[-1].startswith("The mix has 12 of 20 tracks: the library offers 13")
    with pytest.raises(InputError, match="Did you mean 'Marrow Lanterns - Harbour Lights"):
        library.mix("harbor ligths")


@field_fault("hunting for a song")
def test_a_run_of_quick_skips_weighs_as_one(library):
    times = {"t0": 0, "t1": 4, "t2": 9, "t3": 12, "t4": 9000}
    skips = [{"track_id": id_, "time": START + at, "ms_played": 3000} for id_, at in times.items()]
    add(library, fillers(5), skips)
    assert library.engine("random").method.data.skips.values.tolist() == [0.25] * 4 + [1]
