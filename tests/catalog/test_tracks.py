from toys import dataset, track


def test_a_track_keeps_its_row_unless_its_id_went_to_another_song():
    earlier = [track("0", "Moth", "Salt Road"), track("1", "Wren", "Tide"), track("2", title="")]
    later = [
        track("3", "Moth", "Embers"),
        track("2", "Pike", "Gravel"),
        track("1", "Finch", "Harbour"),
        track("0", "Moth", "Salt Roads"),
    ]
    assert dataset(later).catalog.rows_in(dataset(earlier).catalog).tolist() == [-1, 2, -1, 0]
