"""Every reader, on its samples as people save them again, and on samples damaged at random."""

import csv
import io
import random
import re
from contextlib import suppress

import numpy as np
import pytest
from music_files import music_file
from readings import batch_of, batches_of
from stores import SAMPLES

from tunehelm.errors import InputError
from tunehelm.sources.folders.cues import parse_sheet
from tunehelm.sources.folders.probing import probe
from tunehelm.sources.playlists.reading import is_an_album, read_playlist

TABLES = {
    "tracks": 'track_id,title,artist,year,energy\n007,"Café, Noir",Zoë,1998,0.5\n8,B,NA,2004,0.25',
    "playlists": "playlist_id,position,track_id\np,2,t1\np,1,t2\nq,1,t1",
    "listens": "listener,track_id,time,ms_played\nzoë,t1,2024-03-15 12:00,9000\nbo,t2,2024-03-16,",
    "counts": "listener,artist,title,plays,rating\nzoë,A,One,1234,4.5\nzoë,B,Two,5,2",
}
EXPORTS = [
    "exportify/app_en_full.csv",
    "exportify/net_bom.csv",
    "lastfm/recenttracks-sample_listener-1709300000.csv",
    "apple/older/Apple Music Play Activity.csv",
    "apple/current/Apple Music - Play History Daily Tracks.csv",
]
DOCUMENTS = [
    "spotify_extended_old/endsong_0.json",
    "spotify_account/Playlist1.json",
    "spotify_account/StreamingHistory_music_0.json",
    "lastfm/api_page1.json",
    "listenbrainz/api_listens.json",
    "youtube/watch-history.json",
    "million_playlist/mpd.slice.0-999.json",
    "rockbox/.scrobbler.log",
    "apple/Library.xml",
    "exportify/app_de.csv",
    "spotify_account.zip",
]
JUNK = [
    rb'"\ud800"',
    rb"\u0000",
    b"9" * 5000,
    *b'" , [ { null 1e999 -1 \0 \xff < / %00 \n'.split(b" "),
]
GERMAN = (SAMPLES / "exportify/app_de.csv").read_text("utf-8")


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def read(folder, content):
    """All that a file gives, in a form that can be compared."""
    (folder / "saved.csv").write_bytes(content)
    batch = batch_of(folder / "saved.csv")
    lists = batch.playlists and [list(it) for it in batch.playlists.tracks]
    parts = filter(None, (batch.listens, batch.play_counts, batch.skip_counts, batch.ratings))
    numbers = [repr(np.asarray(it).tolist()) for part in parts for it in vars(part).values()]
    return batch.mentions, batch.listeners, lists, numbers, batch.report.left_out


def saved_again(rows, draw):
    order = draw.sample(range(len(rows[0])), len(rows[0]))
    header, *body = ([[*row, *[""] * len(order)][at] for at in order] for row in rows)
    separator = draw.choice(",;\t")
    if separator == ";":
        body = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in body]
    body.insert(draw.randrange(len(body)), draw.choice([[], [""] * len(header)]))
    title = draw.choice([[], [["My music"], []]])
    text = as_text(
        [*title, map(draw.choice([str, str.upper, str.lower]), header), *body],
        delimiter=separator,
        lineterminator=draw.choice(["\n", "\r\n", "\r"]),
        quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    western = ["cp1252"] * (max(text) <= "ÿ")
    return text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", *western]))


def damaged(content, draw, count):
    for _ in range(count):
        at = draw.randrange(len(content))
        yield content[:at] + draw.choice(JUNK) + content[at + draw.choice([0, 1, 9, 10**6]) :]


@pytest.mark.parametrize("name", [*TABLES, *EXPORTS])
def test_a_table_that_was_saved_again_reads_the_same(tmp_path, name):
    text = TABLES.get(name) or (SAMPLES / name).read_text("utf-8-sig")
    clean, draw = read(tmp_path, text.encode()), random.Random(name)
    assert clean[0]
    for _ in range(2):
        assert read(tmp_path, saved_again(rows_of(text), draw)) == clean


@pytest.mark.parametrize(
    "pair", [(1, 3), (1, 5), (3, 7), (0, 2), (2, 4), (12, 15), (8, 11), (0, 16)]
)
def test_moved_columns_under_translated_headers_are_refused(tmp_path, pair):
    rows, (one, other) = rows_of(GERMAN), pair
    for row in rows:
        row[one], row[other] = row[other], row[one]
    with pytest.raises(InputError, match="columns have been moved"):
        read(tmp_path, as_text(rows).encode())


@pytest.mark.parametrize(("header", "genres"), [("Künstler-Genres", ("folk",)), ("Notiz", ())])
def test_a_column_added_to_translated_headers_is_not_taken_for_genres(tmp_path, header, genres):
    first, second, *_ = rows_of(GERMAN)
    [track], *_ = read(tmp_path, as_text([[*first, header], [*second, "folk"]]).encode())
    assert track.genres == genres


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_damaged_export_gives_storable_names_or_a_reason(tmp_path, name):
    path, tracks = tmp_path / "damaged.txt", []
    for content in damaged((SAMPLES / name).read_bytes(), random.Random(name), 8):
        path.write_bytes(content)
        with suppress(InputError):
            tracks += [track for batch in batches_of(path) for track in batch.mentions]
    assert all("".join([it.title, *it.artists]).isprintable() for it in tracks)


@pytest.mark.parametrize("name", ["extended_bom.m3u8", "mix.pls", "mix.xspf", "mix.jspf"])
def test_a_damaged_playlist_gives_storable_entries_or_a_reason(tmp_path, name):
    path, entries = tmp_path / name, []
    for content in damaged((SAMPLES / "playlists" / name).read_bytes(), random.Random(name), 40):
        path.write_bytes(content)
        with suppress(InputError):
            entries += read_playlist(path).entries
    assert entries and all(
        it.title.isprintable() and "\0" not in "".join(it.paths) for it in entries
    )


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("/", "/"),
        ("file:///a%00b.mp3", "/ab.mp3"),
        ("file://localhost/C:/a%20b.mp3", "C:/a b.mp3"),
        ("file://C:/a.mp3", "C:/a.mp3"),
        ("file://nas/music/a.mp3", "//nas/music/a.mp3"),
    ],
)
def test_odd_entries(tmp_path, line, path):
    (tmp_path / "a.m3u").write_text(f"{line}\n{line}")
    listing = read_playlist(tmp_path / "a.m3u")
    assert (listing.entries[0].paths, is_an_album(listing)) == ((path,), False)


def test_a_number_of_endless_digits_is_refused(tmp_path):
    (tmp_path / "a.jspf").write_text('{"playlist": {"a": ' + "9" * 5000 + "}}")
    with pytest.raises(InputError, match="not well-formed"):
        read_playlist(tmp_path / "a.jspf")


def test_a_sheet_with_a_long_blank_is_read():
    [cue] = parse_sheet(f"TITLE{' ' * 10**6}\nFILE a{' ' * 10**6}b.\nTRACK 1 AUDIO\nINDEX 1 0:2:0")
    assert cue.start_ms == 2000


def test_a_header_that_points_nowhere_prints_nothing(tmp_path, capfd):
    path = music_file(tmp_path / "a.wma", seconds=0.1)
    path.write_bytes(path.read_bytes()[:16] + rb"\u0000" + path.read_bytes()[16:])
    with pytest.raises(InputError, match="damaged"):
        probe(str(path))
    assert capfd.readouterr().err == ""
