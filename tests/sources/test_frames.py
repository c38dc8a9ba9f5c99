import pandas as pd
import pyarrow as pa
import pytest
from stores import view

from tunehelm.errors import InputError
from tunehelm.services.frames import read_frames

TRACKS = pd.DataFrame(
    {
        "track_id": [17, 18],
        "title": ["One", "NA"],
        "artist": [["A", "B"], ["C"]],
        "year": [1999, None],
        "explicit": [True, False],
    }
)
# The missing value makes pandas hold these ids as floats.
PLAYLISTS = pd.DataFrame({"playlist_id": ["p"] * 3, "track_id": [18, None, 17]})
LISTENS = pd.DataFrame(
    {"track_id": ["17"], "time": [pd.Timestamp("2024-03-15 13:00", tz="Europe/Paris")]}
)


def test_frames_join_up():
    data = view(read_frames(PLAYLISTS, tracks=TRACKS.set_index("track_id"), listens=LISTENS))
    assert data["playlists"] == {"p": ["18", "17"]}
    assert data["sessions"] == [("me", ["17"], [1710504000])]
    assert data["tracks"]["17"] == {
        "standing": "LISTED",
        "title": "One",
        "artists": ["A", "B"],
        "year": 1999,
        "explicit": "true",
    }


def test_frames_arrow_parquet_and_the_store_agree(home):
    frames = [TRACKS, PLAYLISTS, LISTENS]
    paths = [home.folder / f"part[{number}].data" for number in range(3)]
    for frame, path in zip(frames, paths, strict=True):
        frame.to_parquet(path)
    home.add(*paths)
    assert view(read_frames(*frames)) == home.view
    assert view(read_frames(*map(pa.Table.from_pandas, frames))) == home.view
    assert view(read_frames(*map(str, paths))) == home.view


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([1, 2], "tracks: A list is not a table"),
        (pd.DataFrame(), "tracks: A DataFrame is not a table with columns"),
        (TRACKS.drop(columns="artist"), "tracks: It has no artist column"),
    ],
)
def test_a_bad_frame_is_named(table, message):
    with pytest.raises(InputError, match=message):
        read_frames(tracks=table)
