import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from field_faults import field_fault
from homes import RING, add_track

from tunehelm import Library
from tunehelm.errors import InputError
from tunehelm.mixing.radio_schema import Feedback, UnknownRadioError
from tunehelm.services import radios as sessions
from tunehelm.store import Store, radios
from tunehelm.store.listeners import listener_id


def start(library, seeds="t0", **fields):
    return library.radio(seeds, **{"method": "markov", "seed": 0} | fields)


def rows(home, query):
    """Through a connection of its own, which sees only what is committed."""
    with closing(sqlite3.connect(home / "store.sqlite")) as connection:
        return connection.execute(query).fetchall()


def listens(home):
    return rows(home, "SELECT outcome, ms_played FROM listens ORDER BY time, turn")


def ids(tracks):
    return [track.id for track in tracks]


def test_feedback_is_stored_at_once_as_listens_and_ratings_of_a_new_listener(home, library):
    revision = rows(home, "SELECT revision FROM state")
    radio = start(library, listener="Zoë")
    for outcome, ms_played in ("finish", None), ("skip", 9000), ("skip", 170_000):
        assert radio.feedback(radio.next().id, outcome, ms_played=ms_played)
    track = radio.next()
    radio.feedback(track.id, "dislike")
    assert rows(home, "SELECT rating FROM ratings") == [(-1,)]
    radio.feedback(track.id, "like")
    assert rows(home, "SELECT rating FROM ratings") == [(1,)]
    assert listens(home) == [(0, None), (1, 9000), (0, 170_000)]
    assert rows(home, "SELECT name FROM listeners") == [(radio.listener,)] == [("Zoë",)]
    assert rows(home, "SELECT revision FROM state") == revision
    assert (library.status().plays, library.status().skips) == (2, 1)


def test_a_hunt_for_a_song_and_a_broken_file_are_not_held_against_the_tracks(home, library):
    radio = start(library)
    for _ in range(10):
        radio.feedback(radio.next().id, "skip", ms_played=800)
    broken = radio.next()
    radio.pass_over(broken.id)
    assert not radio.feedback(broken.id, "skip")
    assert listens(home) == [(1, 800)] * 2
    assert broken.id not in [radio.next().id for _ in range(2 * RING)]


def test_a_retried_call_counts_once_even_after_a_restart(home, library):
    radio = start(library)
    first = radio.next(key="a")
    skip = Feedback(track_id=first.id, outcome="skip", key="b")
    second = radio.step(skip)
    assert radio.feedback(second.id, "like", key="c")
    assert radio.feedback(second.id, "dislike", key="d")
    with Library.open(home) as restarted:
        again = restarted.resume_radio(radio.id)
        assert (again.next(key="a"), again.step(skip)) == (first, second)
        assert not again.feedback(second.id, "like", key="c")
        assert again.state().playing == second
    assert (listens(home), rows(home, "SELECT rating FROM ratings")) == ([(1, None)], [(-1,)])


def test_the_queue_changes_after_a_skip_and_survives_a_restart(home, library):
    radio = start(library)
    track, queue = radio.next(), radio.upcoming()
    radio.feedback(track.id, "skip")
    assert ids(radio.upcoming()) != ids(queue)
    with Library.open(home) as restarted:
        assert restarted.resume_radio(radio.id).upcoming() == radio.upcoming()


def test_two_processes_and_a_new_model_share_one_session(home, library):
    radio = start(library)
    played = [radio.next().id for _ in range(5)]
    add_track(home, "a-first-row")
    with Library.open(home) as other:
        for _ in range(7):
            played += [other.resume_radio(radio.id).next().id, radio.next().id]
    assert len({"t0", *played}) == 20
    assert radio.feedback(played[0], "skip")


def test_a_session_that_comes_back_is_rebuilt_only_if_it_was_steered(home, library, monkeypatch):
    def step(radio, outcome):
        feedback = Feedback(
            track_id=radio.state().playing.id, outcome=outcome, key=str(time.time())
        )
        return radio.step(feedback).id

    outcomes = ["skip", "finish", "skip", "skip", "like", "dislike", "finish", "finish"]
    alone, here = start(library, listener="ann"), start(library, listener="bob")
    assert alone.next() == here.next()
    expected = [step(alone, outcome) for outcome in outcomes]
    built, build = [], sessions._built
    monkeypatch.setattr(sessions, "_built", lambda *given: built.append(1) or build(*given))
    with Library.open(home) as other:
        there = other.resume_radio(here.id)
        assert list(map(step, [there, here] * 4, outcomes)) == expected
        assert len(built) == 1
        there.steer(popular=1)
        there.next()
    assert here.state().steer.popular == 1


def test_sliders_and_bans_hold_from_the_next_track(library):
    radio = start(library, steer={"taste": 0.01})
    radio.next()
    banned = radio.upcoming(1)[0]
    library.ban("track", banned.id)
    assert banned.id not in ids(radio.upcoming(20))
    radio.steer(popular=1)
    assert radio.next().popularity >= 25
    with pytest.raises(InputError, match="popular must be"):
        radio.steer(popular=2)
    assert (radio.state().steer.taste, radio.state().steer.popular) == (0.01, 1)


def test_threads_lose_no_step_although_sessions_leave_memory(home, library, monkeypatch):
    monkeypatch.setattr(sessions, "MOST_LIVE", 1)
    three = [start(library) for _ in range(3)]

    def step(radio):
        track = radio.next()
        assert radio.feedback(track.id, "finish")
        return radio.id, track.id

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(step, three * 15))) == 45
    assert len(listens(home)) == 45


def test_a_failed_write_leaves_the_session_as_it_was(home, library, monkeypatch):
    radio = start(library)
    track, queue = radio.next(), radio.upcoming()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("tunehelm.store.live.add_listen", lambda *arguments: 1 / 0)
        radio.step(Feedback(track_id=track.id, outcome="skip"))
    assert (radio.state().playing, radio.upcoming(), listens(home)) == (track, queue, [])


def test_sessions_are_listed_ended_and_pruned(home, library, monkeypatch):
    monkeypatch.setattr(radios, "KEPT_PER_LISTENER", 2)
    monkeypatch.setattr(sessions, "PRUNED_EVERY", 1)
    old, idle, busy = (start(library, listener="ann") for _ in range(3))
    old.feedback(old.next().id, "finish")
    other = start(library, listener="bo")
    assert ids(library.radios("ANN")) == [old.id, busy.id]
    old.end()
    assert ids(library.radios()) == [other.id, busy.id]
    for gone in old, idle:
        with pytest.raises(UnknownRadioError):
            gone.next()
    assert len(listens(home)) == 1


def test_a_long_session_is_rebuilt_from_its_latest_events(home, library, monkeypatch):
    monkeypatch.setattr(radios, "KEPT_EVENTS", 10)
    radio = start(library)
    played = [radio.next() for _ in range(20)]
    with Library.open(home) as restarted:
        start(restarted, [])
        assert restarted.resume_radio(radio.id).next() not in played[-9:]
    assert rows(home, "SELECT count(*) FROM radio_events") == [(11,)]


def test_feedback_outside_a_radio_counts_once_for_its_key(home, library):
    feedback = Feedback(track_id="t3", outcome="finish", key="k")
    assert [library.feedback(feedback, who) for who in ("ann", "ann", "bo")] == [True, False, True]
    assert len(listens(home)) == 2


def test_bad_input_names_its_cause_and_stores_nothing(home, library):
    with pytest.raises(InputError, match="no end"):
        start(library, length=10)
    with pytest.raises(InputError, match="Nothing can play"):
        start(library, listener="new", min_year=3000)
    assert rows(home, "SELECT * FROM listeners") == []
    radio = start(library)
    with pytest.raises(InputError, match="has not played 't9'"):
        radio.feedback("t9", "skip")
    with pytest.raises(InputError, match="one of finish, skip, like, dislike"):
        radio.feedback(radio.next().id, "meh")
    with pytest.raises(UnknownRadioError):
        library.resume_radio("\udc80")


def test_writes_that_share_a_commit_do_not_share_a_failure(home):
    def write(name):
        def add(connection):
            listener_id(connection, name)
            return 1 / len(name)

        return store.write_with_others(add)

    with closing(Store.open(home)) as store, ThreadPoolExecutor(3) as pool:
        with store.transaction(write=True):
            good, bad, other = (pool.submit(write, name) for name in ("a", "", "bb"))
            while len(store._waiting) < 3:
                time.sleep(0.001)
        assert (good.result(), type(bad.exception()), other.result()) == (1, ZeroDivisionError, 0.5)
    assert rows(home, "SELECT name FROM listeners ORDER BY name") == [("a",), ("bb",)]


def test_the_same_track_heard_twice_in_a_second_counts_twice(home, library, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_700_000_000.0)
    for _ in range(3):
        library.feedback(Feedback(track_id="t3", outcome="skip"))
    assert library.status().skips == 3


@field_fault("hunting for a song")
def test_only_repeated_skips_change_long_term_taste(library):
    def score():
        return next(it.score for it in library.next("t0", top=RING).tracks if it.id == "t1")

    scores = [score()]
    for _ in range(3):
        radio = library.radio("t0", where="year=1991")
        radio.feedback(radio.next().id, "skip")
        scores.append(score())
    assert scores[1] == pytest.approx(scores[0], abs=0.01)
    assert scores[3] < scores[2] < scores[1] - 0.5
