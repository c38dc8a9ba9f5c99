import numpy as np
import pytest
from toys import dataset, track

from tunehelm import Engine
from tunehelm.catalog.dataset import Marks
from tunehelm.catalog.lately import Lately
from tunehelm.catalog.records import Standing
from tunehelm.mixing.request import MixRequest

TRACKS = [
    track("radio", "Fen"),
    track("studio", "Ash", "Fall"),
    track("best-of", "Ash", "Fall - Remastered"),
    track("owned", "Elm", "Rise"),
    track("streamed", "Elm", "Rise - Live", standing=Standing.HEARD),
    *(track(f"new{n}", f"Newcomer {n}") for n in range(3)),
]
ONE_RADIO_PLAY = Marks(np.zeros(1, "i4"), np.zeros(1, "i4"), np.ones(1, "f4"), np.zeros(1))


@pytest.fixture(scope="module")
def engine():
    return Engine.fit(dataset(TRACKS, plays={"me": {"studio": 9, "streamed": 7}}), "random")


def reasons(engine, **fields):
    mix = engine.answer(MixRequest(**fields), Lately(plays=ONE_RADIO_PLAY))
    return {pick.id: pick.reason for pick in mix.tracks}


@pytest.mark.parametrize("seed", range(5))
def test_a_song_known_in_any_version_or_from_the_radio_is_no_discovery(engine, seed):
    found = reasons(engine, length=3, seed=seed, steer={"familiar": -1, "taste": 0})
    assert sorted(found) == ["new0", "new1", "new2"]


def test_plays_of_a_streamed_version_make_the_owned_one_a_favourite(engine):
    found = reasons(engine, length=2, steer={"familiar": 1, "taste": 0})
    assert sorted(found) == ["owned", "studio"]
    assert "you played it 7 times" in found["owned"]


@pytest.mark.parametrize(
    ("familiar", "length", "said"),
    [
        (-1, 3, ""),
        (-1, 4, "Only 3 tracks that you have not played"),
        (1, 5, "that you have played"),
    ],
)
def test_a_mix_says_when_it_is_filled_from_the_other_side(engine, familiar, length, said):
    request = MixRequest(length=length, steer={"familiar": familiar})
    notes = [
        it for it in engine.answer(request, Lately(plays=ONE_RADIO_PLAY)).notes if "fill" in it
    ]
    assert [said in note for note in notes] == [True] * bool(said)
