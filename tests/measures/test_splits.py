import numpy as np
from toys import DAY, dataset, ring, track

from tunehelm.measures.splits import by_playlist, by_position, by_time, draw_cases

TRACKS = [track(id) for id in "abcdefghij"]
# Out of order, as a store may hold them.
SESSIONS = [
    ("ana", 9 * DAY, "ij"),
    ("ana", 0, "abcdefgh"),
    ("ben", DAY, "ab"),
    ("ben", 2 * DAY, "c"),
]


def held_parts(sequences, held):
    return ["".join(TRACKS[row].id for row in rows) for rows in sequences.keeping(held).tracks]


def test_playlists_are_held_out_whole():
    sequences = ring(playlists=60, length=8).sequences
    held = by_playlist(sequences, 0.1, np.random.default_rng(0))
    assert sorted(sequences.keeping(held).tracks.lengths) == [0] * 54 + [8] * 6


def test_a_listeners_latest_sessions_are_held_out():
    sequences = dataset(TRACKS, sessions=SESSIONS).sequences
    held = by_playlist(sequences, 0.5, np.random.default_rng(0))
    assert held_parts(sequences, held) == ["ij", "", "", "c"]


def test_by_position_takes_the_end_of_each_playlist_and_of_each_listener():
    sequences = dataset(TRACKS, ["abcdefghij", "ab", "a"], sessions=SESSIONS).sequences
    held = by_position(sequences, 0.3)
    assert held_parts(sequences, held) == ["hij", "b", "", "ij", "h", "", "c"]


def test_by_time_cuts_everyone_at_one_moment():
    sequences = dataset(TRACKS, ["abc"], sessions=SESSIONS).sequences
    assert held_parts(sequences, by_time(sequences, 0.3)) == ["", "ij", "", "b", "c"]


def test_a_case_is_held_out_and_has_a_track_before_it():
    sequences = dataset(TRACKS, ["abc", "de", "fg"]).sequences
    held = np.array([0, 0, 1, 1, 1, 0, 0], bool)
    assert draw_cases(sequences, held, 10, np.random.default_rng(0)).tolist() == [2, 4]
    assert len(draw_cases(sequences, held, 1, np.random.default_rng(0))) == 1
