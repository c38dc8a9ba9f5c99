import pytest

from tunehelm.players.mpd_watch import Moment, Watch


def at(time, song, elapsed, state="play", **status):
    """Song n is the nth of the queue, and lasts 200 seconds."""
    said = {"state": state, **status}
    if song is not None:
        said |= {"songid": str(song), "song": str(song)}
    if state != "stop":
        said |= {"elapsed": str(elapsed), "duration": "200"}
    return Moment.of(said, time)


CASES = {
    "a natural end": ([at(0, 1, 199.9), at(0.2, 2, 0.1)], ["finish"]),
    "the end of the queue": ([at(0, 1, 199.9), at(0.2, None, 0, "stop")], ["finish"]),
    "a crossfade": ([at(0, 1, 190, xfade="10"), at(0.2, 2, 0, xfade="10")], ["finish"]),
    "a repeat": ([at(0, 1, 199.9), at(0.2, 1, 0.1)], ["finish"]),
    "a skip": ([at(0, 1, 20), at(0.2, 2, 0.1)], ["skip"]),
    "a skip while paused": ([at(0, 1, 180, "pause"), at(25, 2, 0)], ["skip"]),
    "a pause": ([at(0, 1, 20), at(1, 1, 21, "pause"), at(9, 1, 21)], []),
    "seeks": ([at(0, 1, 20), at(1, 1, 150), at(2, 1, 0), at(3, 1, 199), at(3.2, 1, 90)], []),
    "a stop, and another song": ([at(0, 1, 20), at(1, 1, 0, "stop"), at(2, 2, 0)], []),
    "a cleared queue": ([at(0, 1, 20), at(1, None, 0, "stop")], []),
    "a step back": ([at(0, 2, 20), at(1, 1, 0)], []),
    "a skip at random": ([at(0, 2, 20), at(1, 1, 0, random="1")], ["skip"]),
    "a broken file": ([at(0, 1, 0), at(0.2, 2, 0, error="Failed to decode")], ["unplayable"]),
    "a sleep": ([at(0, 1, 20), at(60, 2, 5)], []),
}


@pytest.mark.parametrize("case", CASES)
def test_how_a_song_ended(case):
    moments, outcomes = CASES[case]
    assert [it.outcome for it in map(Watch().see, moments) if it] == outcomes


def test_time_heard_leaves_out_pauses_and_seeks():
    moments = [at(0, 1, 0), at(5, 1, 5, "pause"), at(20, 1, 100), at(23, 2, 0)]
    assert list(map(Watch().see, moments))[-1] == ("1", "skip", 8)
