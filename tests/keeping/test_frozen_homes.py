from zipfile import ZipFile

import pytest
from frozen_home import AWKWARD, FROZEN, START, freeze
from stores import Home

from tunehelm import Library


@pytest.fixture(scope="module", params=[None, *sorted(FROZEN.glob("*.zip"))])
def frozen(request, tmp_path_factory):
    """Today's home, and that of each released schema."""
    folder = tmp_path_factory.mktemp("frozen")
    return request.param or freeze(folder, folder)


def unzip(frozen, home):
    with ZipFile(frozen) as archive:
        archive.extractall(home)


def restore(frozen, home):
    with Library.open(home) as library:
        library.restore(frozen)


@pytest.mark.parametrize("bring", [unzip, restore])
def test_a_home_of_any_release_opens_with_all_that_it_held(frozen, bring, tmp_path):
    bring(frozen, tmp_path / "home")
    with Library.open(tmp_path / "home") as library:
        status = library.status()
        assert (status.tracks, status.playlists, status.plays, status.skips) == (33, 30, 17, 1)
        assert library.next("t3", top=1, method="markov").tracks[0].id == "t4"
        assert [(it.name, it.role) for it in library.tokens.list()] == [("ann", "listener")]
        assert [it.kind for it in library.bans(listener="ann")] == ["track"]
        assert [(it.kind, it.user) for it in library.connections()] == [("subsonic", "ann")]
        assert sorted(library.player_ids("subsonic")) == ["1000", "1001"]
        [saved] = library.own_playlists("ann").list()
        assert library.own_playlists("ann").read(saved.id) == (saved, ["t2", "odd", "t2"])
        [radio] = library.radios("ann")
        assert library.resume_radio(radio.id).next().title
    opened = Home(tmp_path)
    held = opened.view
    assert held["tracks"]["odd"] == {
        "standing": "PLAYABLE",
        "title": AWKWARD,
        "artists": ["Zoë", "Pike"],
        "path": "/music/é.flac",
    }
    times = [START + 200 * n for n in (0, 1, 2, 4)]
    assert held["sessions"][0] == ("ann", ["t0", "t1", "t2", "t4"], times)
    assert held["playlists"]["p28"] == ["t28", "t29", "t0", "t1", "t2", "t3"]
    assert held["plays"] == {("bo", "t9"): 12}
    assert opened.data.ratings.values.tolist() == [1]
