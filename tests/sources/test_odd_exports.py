"""Exports that are damaged, nested, personal, saved again, or lying among music."""

import csv
import io
import json
import shutil
from datetime import datetime

import pytest
from field_faults import field_fault
from hypothesis import given, settings
from hypothesis import strategies as st
from readings import batch_of, zipped
from stores import SAMPLES, TRACKS

from tunehelm.errors import InputError
from tunehelm.services.importing import import_paths
from tunehelm.sources import members
from tunehelm.sources.histories import lastfm, listenbrainz
from tunehelm.sources.histories.history import History

EXTENDED = (SAMPLES / "spotify_extended/Streaming_History_Audio_2019-2024_0.json").read_bytes()
SCROBBLES = (SAMPLES / "lastfm/recenttracks-sample_listener-1709300000.csv").read_text("utf-8")
APPLE = SAMPLES / "apple/current"


def plays_and_skips(home):
    return home.status.plays, home.status.skips


def test_nothing_personal_reaches_the_store(home):
    rows = json.loads(EXTENDED)
    for row in rows:
        row |= {"platform": "Pixel of Ann", "username": "ann_1987"}
    # This would be a table of tracks, if it were read.
    payments = '[{"title": "Visa 4242", "artist": "Card holder"}]'
    export = zipped({"MyData/endsong.json": json.dumps(rows), "MyData/Payments.json": payments})
    home.add(export)
    home.store.close()
    stored = b"".join(path.read_bytes() for path in (home.folder / "home").glob("*.*"))
    assert b"Salt Road" in stored
    private_session = ["夜の地図", "4hrWHQAKfXLLNPkXpUclJH"]
    for secret in ["192.0.2.7", "Pixel", "ann_1987", "Visa", *private_session]:
        assert secret.encode() not in stored


def test_apples_nested_zips_are_read_in_place(home):
    activity = {f"Apple Music Activity/{path.name}": path.read_bytes() for path in APPLE.iterdir()}
    del activity["Apple Music Activity/Apple Music - Play History Daily Tracks.csv"]
    activity["Stores Activity/Store Transaction History.csv"] = TRACKS
    export = zipped({"information/Apple_Media_Services.zip": zipped(activity)})
    summary = import_paths(home.store, [home.write(export, "part 1.zip")])
    assert (*plays_and_skips(home), home.status.tracks) == (2, 1, 3)
    assert summary.passed_over.examples == ["Store Transaction History.csv"]


def test_tables_in_a_zip(home):
    home.add(zipped({"tracks.csv": TRACKS, "more/lists.csv": "playlist_id,track_id\np,t1\n"}))
    assert (home.status.tracks, home.view["playlists"]) == (3, {"p": ["t1"]})


def test_the_files_of_a_zip_share_one_limit(home, monkeypatch):
    monkeypatch.setattr(members, "MAX_EXPANDED_BYTES", len(EXTENDED) + 1)
    export = home.write(zipped({"a.json": EXTENDED, "b.json": EXTENDED}))
    [unread] = import_paths(home.store, [export]).unread
    assert "expands to over" in unread.reason


@field_fault("files skipped")
def test_damaged_files_are_counted_and_the_rest_go_in(home):
    home.write(EXTENDED, "export/Streaming_History_Audio_0.json")
    home.write(bytes(2000), "export/Streaming_History_Audio_1.json")
    home.write(zipped({"a.json": EXTENDED})[:300], "export/cut.zip")
    home.write("listener,track_id,time\nann,t1,01/02/2024\n", "export/log.csv")
    stray = home.write(b"\0\0\x81", "stray.bin")
    summary = import_paths(home.store, [stray, home.folder / "export"])
    assert plays_and_skips(home) == (6, 2)
    reasons = [file.reason for file in summary.unread]
    causes = ["tunehelm reads", "empty or damaged", "zip is damaged", "day or the month"]
    assert len(reasons) == len(causes)
    assert all(map(str.__contains__, reasons, causes))


def test_a_damaged_member_spoils_only_itself(home):
    export = bytearray(zipped({"a.json": EXTENDED, "b.csv": SCROBBLES}))
    export[200:210] = bytes(10)
    summary = import_paths(home.store, [home.write(bytes(export), "export.zip")])
    assert (home.status.plays, summary.unread[0].path[-6:]) == (6, "a.json")


@pytest.mark.parametrize(
    ("damaged", "reason", "plays"),
    [
        (EXTENDED[: EXTENDED.rindex(b"Salt")], "cut off at the end of a file", 5),
        (EXTENDED[: EXTENDED.index("夜".encode()) + 1], "cut off at the end of a file", 3),
        (EXTENDED.replace(b"120000", b"12 000"), "damaged row", 5),
        (EXTENDED.replace(b"120000", b"[1]"), "damaged row", 5),
        (EXTENDED.replace(b"120000", b"NaN"), "damaged row", 5),
        (EXTENDED.replace(b"2024-03-01T12:05:40Z", b"soon"), "no valid time", 5),
        (SCROBBLES.replace('"Café ""Noir""",""', '"Caf'), "quotation marks do not pair up", 5),
    ],
    ids=range(7),
)
def test_a_damaged_row_spoils_only_itself(home, damaged, reason, plays):
    assert home.add(damaged).left_out[reason] == 1
    assert home.status.plays == plays
    assert ["Marrow Lanterns"] in [track["artists"] for track in home.view["tracks"].values()]


def test_one_bad_byte_does_not_garble_the_other_names(home):
    home.add(EXTENDED.replace(b"android", b"andr\xf6id"))
    assert ["Zoë Ångqvist"] in [track["artists"] for track in home.view["tracks"].values()]


@pytest.mark.parametrize(
    "saved",
    [
        SCROBBLES.encode("utf-16"),
        "My scrobbles\r\n\r\n" + SCROBBLES.replace("\n", "\r\n"),
        SCROBBLES.replace('","', '";"').replace(",", ";", 7),
        SCROBBLES.replace('"1709295900"', "1.71E+09"),
        SCROBBLES + "\0" * 50,
    ],
    ids=["utf-16", "title", "semicolons", "rounded", "zeros"],
)
def test_an_export_that_was_saved_again(home, saved):
    assert home.add(saved).format == "Last.fm"
    assert (home.status.plays, home.status.tracks) == (6, 5)


def test_spotify_history_saved_by_a_german_spreadsheet_still_hides_private_sessions(home):
    rows, text = json.loads(EXTENDED), io.StringIO()
    writer = csv.DictWriter(text, {key: 0 for row in rows for key in row}, delimiter=";")
    writer.writerow({key: key.replace("_", " ").title() for key in writer.fieldnames})
    for row in rows:
        row |= {key: "WAHR" if it else "FALSCH" for key, it in row.items() if isinstance(it, bool)}
        row["ts"] = f"{datetime.fromisoformat(row['ts']):%d.%m.%Y %H:%M:%S}"
        writer.writerow(row | {"ms_played": f"{row['ms_played']:,}".replace(",", ".")})
    saved, clean = batch_of(home.write(text.getvalue())), batch_of(home.write(EXTENDED))
    assert saved.report.left_out["private session"] == 1
    assert saved.listens.times.tolist() == clean.listens.times.tolist()
    assert saved.listens.outcomes.tolist() == clean.listens.outcomes.tolist()


def test_takeouts_web_page_gets_advice(home):
    page = {"Takeout/YouTube and YouTube Music/history/watch-history.html": "<html>"}
    with pytest.raises(InputError, match="choose JSON"):
        home.add(zipped(page))


def test_stray_files_among_music_become_no_tracks(home):
    home.write('{"id": "x1", "title": "A video", "artist": "Someone"}', "Music/a.info.json")
    home.write("title,artist\nOne,Someone\n", "Music/Album/tracklist.csv")
    for number in range(20):
        home.write("Exact Audio Copy", f"Music/Album/{number}.log")
    shutil.copy(SAMPLES / "audio/vorbis.flac", home.folder / "Music/Album")
    listens = SAMPLES / "listenbrainz"
    paths = [listens / "submit_import.json", listens / "submit_single_navidrome.json"]
    summary = import_paths(home.store, [home.folder / "Music", *paths])
    assert [file.format for file in summary.files] == ["music files", "ListenBrainz"]
    assert (summary.unread, summary.passed_over.count, home.status.tracks) == ([], 22, 3)
    assert (summary.matched_plays, summary.plays) == (1, 3)


KEYS = "track name artist album date uts loved scrobbles recenttracks payload listens score "
KEYS += "listened_at track_metadata track_name artist_name additional_info duration artist_names"
VALUES = st.recursive(
    st.sampled_from([None, True, 1_709_294_400, -1, 1e400, "", "a", "\ud83d", "a\0"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(VALUES, VALUES, VALUES)
def test_replies_of_any_shape_give_only_storable_names(title, artist, other):
    history = History("any", "me")
    row = {"name": title, "artist": artist, "album": other, "date": {"uts": "1709294400"}}
    lastfm.add_page(history, {"track": [row, other]})
    metadata = {"track_name": title, "artist_name": artist, "additional_info": other}
    listen = {"listened_at": 1_709_294_400, "track_metadata": metadata}
    history.each([listen, other], listenbrainz.Documents(history).add)
    for mention in history.batch(SAMPLES, "any").mentions:
        assert all(name and name.isprintable() for name in (mention.title, *mention.artists))
