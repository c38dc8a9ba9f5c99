import time

import pytest
from fake_accounts import SECRET, USER, LastFm, ListenBrainz, serving

from tunehelm import InputError, Library
from tunehelm.players import http, lastfm, listenbrainz

START, WEEK = 1_700_000_000, 7 * 86_400
# A week apart, in threes that share a second, so that pages of ten end in the middle of one.
HISTORY = [(START + WEEK * (n // 3), n) for n in range(45)]


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    for service in (lastfm, listenbrainz):
        monkeypatch.setattr(service, "PAGE", 10)
    return waits


@pytest.fixture
def library(tmp_path):
    with Library.open(tmp_path / "home") as library:
        yield library


@pytest.fixture(params=[ListenBrainz, LastFm])
def account(request, library):
    with serving(request.param(HISTORY)) as account:
        library.connect(account.kind, account.url, user=USER, secret=SECRET)
        yield account


def synced(library):
    [connection] = library.sync().connections
    return connection


def test_every_page_is_pulled_and_then_only_what_is_new(library, account):
    assert synced(library).counts["listens"].added == 45
    assert (library.status().plays, library.status().tracks) == (45, 45)
    account.asked.clear()
    assert synced(library).counts["listens"].added == 0
    assert len(account.asked) <= 3
    latest = HISTORY[-1][0]
    account.listens += [(latest + 600, 1), (latest - 3600, 2)]  # the second was submitted late
    assert synced(library).counts["listens"].added == 2


def test_a_failure_keeps_what_came_and_its_place(library, account):
    account.fail(*[(502, None)] * 4, after=3)
    assert "502" in synced(library).error
    kept = library.status().plays
    assert 10 <= kept < 45
    counts = synced(library).counts["listens"]
    assert (counts.added, library.status().plays) == (45 - kept, 45)
    assert counts.known <= 3


@pytest.mark.parametrize("body", [None, {}, []])
def test_an_empty_reply_is_not_the_end_of_the_history(library, account, body):
    account.fail((200, body), after=1)
    assert (synced(library).error, library.status().plays) == (None, 45)


def test_an_account_with_no_listens_is_no_error(library, account):
    account.listens = []
    assert (synced(library).error, library.status().plays) == (None, 0)


def test_a_listen_from_a_wrong_clock_does_not_hide_later_ones(library, account):
    account.listens.append((4_000_000_000, 7))
    synced(library)
    account.listens.append((int(time.time()) - 60, 8))
    assert synced(library).counts["listens"].added == 1


def test_a_wrong_secret_or_name_is_refused_without_being_repeated(library, account):
    with pytest.raises(InputError, match=r"token|API key") as refusal:
        library.connect(account.kind, account.url, user=USER, secret="wrong-secret")
    assert "wrong-secret" not in str(refusal.value)
    with pytest.raises(InputError, match=r"no user|not found"):
        library.connect(account.kind, account.url, user="nobody", secret=SECRET, listener="bob")
    with pytest.raises(InputError, match="--user"):
        library.connect(account.kind, account.url, secret=SECRET)


@pytest.mark.parametrize("account", [ListenBrainz], indirect=True)
def test_listenbrainz_says_how_long_to_wait_within_a_bound(library, account, waits):
    limited = {"code": 429, "error": "Too many requests"}
    account.fail((429, limited, {"X-RateLimit-Reset-In": "3600"}))
    assert ("429" in synced(library).error, waits) == (True, [])
    account.fail((429, limited, {"X-RateLimit-Reset-In": "7"}), (200, {"code": 503, "error": "x"}))
    assert (synced(library).error, library.status().plays) == (None, 45)
    assert waits == [7, http.PAUSES[1]]


@pytest.mark.parametrize("account", [ListenBrainz], indirect=True)
def test_listenbrainz_says_where_to_go_on_with_a_search_that_was_cut_short(library, account):
    status = {"partial": True, "continue_min_ts": START - 5}
    account.fail((200, {"payload": {"count": 0, "listens": [], "search_status": status}}))
    assert (synced(library).error, library.status().plays) == (None, 45)
    assert str(START - 5) in [query.get("min_ts") for query in account.asked]


@pytest.mark.parametrize("account", [LastFm], indirect=True)
def test_lastfm_errors_inside_a_200(library, account, waits):
    account.fail((200, {"error": 17, "message": "Login: User required to be logged in"}))
    assert "privacy settings" in synced(library).error
    short = {"recenttracks": {"track": [], "@attr": {"total": "0", "totalPages": "0"}}}
    faults = [{"error": 29, "message": "Rate limit"}, {"error": 8, "message": "Failed"}, short]
    account.fail(*((200, it) for it in faults), after=1)
    assert (synced(library).error, library.status().plays) == (None, 45)
    assert max(waits) == lastfm.RATE_LIMIT_SECONDS


def test_the_same_listens_from_both_services_count_once(library):
    with serving(ListenBrainz(HISTORY)) as one, serving(LastFm(HISTORY)) as other:
        for account in (one, other):
            library.connect(account.kind, account.url, user=USER, secret=SECRET)
        assert [it.counts["listens"].added for it in library.sync().connections] == [45, 45]
    assert library.status().plays == 45
