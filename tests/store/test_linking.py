"""Tracks as the store keeps them, while sources come and go."""

import random
from dataclasses import replace

import pytest
from stores import Home, file, heard, row, said

from tunehelm.catalog.batch import TABLES
from tunehelm.catalog.mentions import Codes, Mention
from tunehelm.catalog.records import Standing
from tunehelm.engine import Engine
from tunehelm.store import linking

SERVED = "attic", said("Pike | Tide", id="s1", standing=Standing.PLAYABLE, available=True)


def tangle(rng):
    """Mentions that compete for few names, codes, paths and ids."""
    found = {}
    for _ in range(25):
        names = (
            f"{rng.choice(['Pike', 'Pike; Zoë', 'Zoë'])} | Tide{rng.choice(['', '', ' - Live'])}"
        )
        fields = {
            "album": rng.choice(["", "Tidewater", "Best Of"]),
            "seconds": rng.choice([0, 200, 300]),
            "codes": Codes(isrc=rng.choice(["", "", "A"])),
        }
        id_, path = rng.choice(["1", "2", "set:1"]), f"/m/Pike/{rng.randrange(4)} Tide.mp3"
        source, mention = rng.choice(
            [
                row(id_, names, **fields),
                (TABLES, Mention(id_)),
                ("set", said(rng.choice([names, "Moth | Demo"]), id=id_, standing=Standing.LISTED)),
                file(names, path, **fields),
                heard(names, rng.choice(["lastfm", "spotify"]), **fields),
                heard(names, "itunes", points_to=(path,)),
            ]
        )
        found[source, mention.id] = source, mention
    return list(found.values())


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_small_writes_gives_the_same_tracks(tmp_path, seed):
    rng, views = random.Random(seed), []
    told = list(enumerate(tangle(rng)))
    for name in "ab":
        home = Home(tmp_path / name)
        for at, what in told:
            home.tell(what, 1000 * at)
        views.append((home.view, home.status))
        rng.shuffle(told)
    assert views[0] == views[1]
    assert len(set(views[0][0]["ids"])) == len(views[0][0]["ids"]) < len(told)


def test_a_small_write_links_only_what_it_can_reach(home, monkeypatch):
    home.add("track_id,title,artist\n" + "".join(f"t{n},Song {n},Pike\n" for n in range(300)))
    sizes, resolve = [], linking.resolve
    monkeypatch.setattr(linking, "resolve", lambda *it: sizes.append(len(it[0])) or resolve(*it))
    home.tell(heard("Pike | Song 7"), 0)
    assert (sizes, home.played) == ([2], ["t7"])


def test_the_id_is_a_tables_then_a_files_whatever_else_arrives(home):
    home.tell(heard("Pike | Tide", album="Tidewater"), 0)
    [by_names] = home.played
    home.tell(heard("Pike | Tide", "apple", album="Best Of"))
    assert home.played == [by_names]
    home.tell(file("Pike | Tide"))
    home.tell(SERVED)
    assert home.view["ids"] == ["f/a.mp3"]
    home.tell(row("t1", "Pike | Tide"))
    assert (home.played, home.view["tracks"]["t1"]["path"]) == (["t1"], "/a.mp3")


def test_a_bare_id_in_a_table_names_a_files_track(home):
    home.tell(file("Pike | Tide"))
    home.tell((TABLES, Mention("f/a.mp3")), 0)
    assert (home.view["ids"], home.status.playable_plays) == (["f/a.mp3"], 1)


def test_a_track_is_playable_while_any_copy_is(home):
    source, local = file("Pike | Tide")
    home.tell(heard("Pike | Tide"), 0)
    home.tell((source, replace(local, available=False)))
    assert (home.view["tracks"][local.id]["standing"], home.status.playable_plays) == (
        "WITHDRAWN",
        0,
    )
    home.tell(SERVED)
    track = home.view["tracks"][local.id]
    assert (track["standing"], track.get("path"), home.status.playable_plays) == (
        "PLAYABLE",
        None,
        1,
    )


def test_a_server_that_drops_a_track_leaves_a_tables_path_playable(home):
    home.add("track_id,title,artist,path\nt1,Tide,Pike,/a.mp3\n")
    home.tell((SERVED[0], replace(SERVED[1], available=False)))
    assert (home.view["ids"], home.status.playable) == (["t1"], 1)


def test_a_retagged_file_lets_go_of_its_old_match(home):
    home.tell(file("Pike | Tide", codes=Codes(spotify="abc")))
    home.tell(heard("Pike | Tide"), 0)
    assert list(home.data.catalog.spotify_ids) == ["abc"]
    home.tell(file("Pike | Gravel"))
    assert (home.status.tracks, home.status.playable_plays) == (2, 0)


def test_a_listen_goes_to_the_copy_on_its_album(home):
    for album in ("Tidewater", "Best Of"):
        home.tell(file("Pike | Tide", f"/{album}.mp3", album=album))
    home.tell(heard("Pike | Tide", album="Tidewater (Deluxe Edition)"), 0)
    home.tell(heard("Pike | Tide", album="Best Of"), 1000)
    home.tell(heard("Pike | Tide", "youtube"), 5, 1005)
    assert (home.played, home.status.plays) == (["f/Tidewater.mp3", "f/Best Of.mp3"], 2)


def test_versions_are_tracks_of_one_song_and_a_mix_holds_one(home):
    versions = ["Pike | Tide", "Pike | Tide - Live", "The Pike | Tide (2011 Remaster)"]
    others = [f"Band {n} | Song {n}" for n in range(6)]
    for at, names in enumerate([*versions, *others]):
        home.tell(file(names, f"/{at}.mp3"), 300 * at)
    engine = Engine.fit(home.data, "markov")
    titles = [it.title for it in engine.mix(["f/3.mp3"], length=8).tracks]
    assert (len(titles), sum(title.startswith("Tide") for title in titles)) == (6, 1)
    for at in range(len(versions)):
        assert len(engine.mix([f"/{at}.mp3"], length=8).tracks) == len(others)
