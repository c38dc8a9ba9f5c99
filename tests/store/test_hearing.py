"""From what sources logged to plays, sessions, skips and ratings."""

from contextlib import closing

import pytest
from stores import file, heard, row

from tunehelm.catalog.batch import LIVE

TIDE = "Pike | Tide"


def sessions(home):
    sequences = home.data.sequences
    return list(zip(sequences.tracks.lengths.tolist(), sequences.ordered.tolist(), strict=True))


@pytest.mark.parametrize(
    ("spotify", "lastfm", "plays"),
    [
        ([7], [95], 1),
        ([7], [307], 1),  # stamped at its end
        ([7], [1007], 2),
        ([7, 307, 607], [], 3),
        ([7, 307, 607], [10, 310, 610], 3),
        ([7, 307], [307, 607], 2),
        ([7], [10, 310], 2),
        ([], [0, 41], 1),  # one export has only minutes
    ],
)
def test_one_listen_counts_once_and_a_repeat_twice(home, spotify, lastfm, plays):
    for _ in range(2):
        home.tell(heard(f"{TIDE} - Remastered", "spotify"), *spotify, played=300)
        home.tell(heard(TIDE), *lastfm)
        assert len(home.played) == home.status.plays == plays


def test_two_listeners_never_share_a_listen(home):
    home.tell(heard(TIDE), 7, listener="ann")
    home.tell(heard(TIDE, "spotify"), 7, listener="bob")
    assert home.status.plays == 2


def test_counts_add_only_what_dated_listens_lack(home):
    home.tell(heard(TIDE), 7, 5007, 9007)
    home.tell(heard(TIDE, "beets"), play_counts=2)
    assert (home.view["plays"], home.status.plays) == ({}, 3)
    home.tell(heard(TIDE, "itunes"), play_counts=10, skip_counts=4)
    assert (list(home.view["plays"].values()), home.status.plays) == ([7], 10)
    assert (home.data.skips.values.tolist(), home.status.skips) == ([4], 4)


def test_a_hunt_counts_as_one_skip(home):
    for at, time in enumerate([0, 4, 9, 12, 600]):
        home.tell(heard(f"Pike | Song {at}"), time, skipped=True, played=3)
    assert (home.data.skips.values.tolist(), home.status.skips) == ([0.25] * 4 + [1], 5)


def test_the_latest_rating_wins_and_the_radio_outranks_imports(home):
    ratings = []
    for source, rating in [("itunes", 1), ("beets", 0.5), ("itunes", 1), (LIVE, -1), ("beets", 0)]:
        home.tell(heard(TIDE, source), ratings=rating)
        ratings += home.data.ratings.values.tolist()
    assert ratings == [1, 0.5, 0.5, -1, -1]


def test_a_long_track_does_not_end_a_session(home):
    home.tell(heard("Pike | Long Set", seconds=3600), 7)
    home.tell(heard(TIDE), 3620, 7300)
    assert sessions(home) == [(2, True), (1, True)]


def test_a_shuffle_is_unordered(home):
    for at, shuffled in enumerate([0, 0, 1, 1, 1]):
        home.tell(heard(f"Band {at} | Tide"), 200 * at, shuffled=shuffled)
    assert sessions(home) == [(2, True), (3, False)]


@pytest.mark.parametrize(
    ("album", "numbers", "expected"),
    [
        ("Tidewater", [1, 2, 4], [(1, True), (3, False), (1, True)]),
        ("Tidewater", [7, 2, 9, 1], [(6, True)]),
        ("Tidewater", [0, 0, 0, 0], [(1, True), (4, False), (1, True)]),
        ("Tidewater", [0, 0, 0], [(5, True)]),
        ("", [0, 0, 0, 0], [(6, True)]),
    ],
)
def test_an_album_in_order_gives_no_transitions(home, album, numbers, expected):
    home.tell(heard("Zoë | Café"), 7, 207 + 200 * len(numbers))
    for at, number in enumerate(numbers):
        home.tell(file(f"Pike | Song {at}", f"/{at}.mp3", album=album, number=number))
        home.tell(heard(f"Pike | Song {at}"), 207 + 200 * at)
    assert sessions(home) == expected


def test_status_does_not_wait_for_a_writer(home):
    home.tell(heard(TIDE), 7)
    with closing(home.store.impatient(1)) as other, other.transaction(write=True):
        assert home.status.plays == 1


@pytest.mark.parametrize(("said", "kept"), [(2.5, 2), (1e300, 2**53)])
def test_a_count_that_is_not_a_plain_integer_is_read_back_as_one(home, said, kept):
    home.tell(row("t1", "Pike | Gravel"), play_counts=said)
    assert home.view["plays"] == {("me", "t1"): kept}
