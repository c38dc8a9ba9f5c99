"""The rules by which scrobbles are kept, on a clock that the test sets."""

from contextlib import closing

import pytest
from fake_accounts import metadata

from tunehelm.services.scrobbles import Receiver
from tunehelm.store import Store, scrobbles

NOON = 1_750_000_000


class Phone:
    def __init__(self, home):
        self.now = NOON
        self.receiver = Receiver(Store(home / "store.sqlite"), lambda: self.now)

    def announce(self, number, after=0, client="app", seconds=185):
        self.now += after
        self.receiver.announce("bob", "token", listen(number, None, client, seconds))

    def scrobble(self, number, at, client="app"):
        self.receiver.submit("bob", "token", [listen(number, NOON + at, client, 185)])


def listen(number, time, client, seconds):
    info = {"submission_client": client, "duration": seconds}
    return {"listened_at": time, "track_metadata": metadata(number) | {"additional_info": info}}


@pytest.fixture
def phone(home):
    phone = Phone(home)
    yield phone
    phone.receiver.close()


def totals(library):
    status = library.status()
    return status.plays - 30, status.skips


def test_a_retry_or_an_echo_counts_once_and_a_repeat_counts_again(phone, library):
    for at, client in [(0, "app"), (0, "app"), (4, "app"), (186, "server")]:
        phone.scrobble(5, at, client)
    assert totals(library) == (1, 0)
    phone.scrobble(5, 185)
    assert totals(library) == (2, 0)


def test_a_track_that_is_left_early_is_a_skip(phone, library):
    phone.announce(5)
    phone.announce(6, after=12)
    assert totals(library) == (0, 1)
    assert phone.receiver.playing("bob").title == "Song 6"
    phone.now += 186
    assert phone.receiver.playing("bob") is None


@pytest.mark.parametrize(
    "announcements",
    [
        pytest.param([(5, 0), (6, 31)], id="heard for a while"),
        pytest.param([(5, 0, "app", 20), (6, 20)], id="a short track ends"),
        pytest.param([(5, 0, "app", None), (6, 20)], id="of unknown length"),
        pytest.param([(5, 0), (6, 10, "other app")], id="two players"),
        pytest.param([(5, 0), (5, 170), (6, 15)], id="announced again"),
        pytest.param([(5, 0), (5, 9000), (6, 15)], id="resumed near its end"),
    ],
)
def test_no_skip_is_inferred_where_it_is_not_sure(phone, library, announcements):
    for announcement in announcements:
        phone.announce(*announcement)
    assert totals(library) == (0, 0)


def test_a_scrobble_withdraws_the_skip(phone, library):
    phone.announce(5)
    phone.announce(6, after=10)  # on another device, through the same server
    phone.scrobble(5, 93)
    assert totals(library) == (1, 0)


def test_a_hunt_leaves_one_skip(phone, library):
    for number in range(5, 12):
        phone.announce(number, after=1)
    assert totals(library) == (0, 1)


def test_a_scrobble_reaches_the_next_mix_without_making_the_model_stale(phone, library):
    phone.scrobble(5, 0)
    assert not library.is_due("markov")
    asked = {
        "listener": "bob",
        "method": "markov",
        "length": 40,
        "artist_gap": 0,
        "now": NOON + 600,
    }
    heard = {it.id for it in library.mix(["t1"], **asked).tracks}
    rested = {it.id for it in library.mix(["t1"], rested_days=1, **asked).tracks}
    assert heard - rested == {"t5"}


@pytest.mark.parametrize(("few", "is_stale"), [(1000, True), (10, False)])
def test_a_new_track_is_laid_over_at_once_only_in_a_young_library(
    phone, home, monkeypatch, few, is_stale
):
    monkeypatch.setattr(scrobbles, "FEW_MENTIONS", few)
    with closing(Store.open(home)) as store:
        before = store.revision()
        phone.scrobble(999, 0)
        assert (store.revision() != before) == is_stale


def test_a_history_makes_the_model_stale(phone, library):
    phone.receiver.submit(
        "bob", "token", [listen(n % 30, NOON - 200 * n, "a", 185) for n in range(60)]
    )
    assert (totals(library), library.is_due("markov")) == ((60, 0), True)


def test_the_owners_scrobbles_join_the_only_history(phone, library):
    phone.receiver.submit("me", "token", [listen(5, NOON, "app", 185)])
    assert [song.title for _, song in phone.receiver.listens("ann", None, NOON + 1, 9)] == [
        "Song 5"
    ]
