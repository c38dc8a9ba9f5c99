import csv
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from stores import START, Home, file, heard, row, said

from tunehelm import InputError, Library
from tunehelm.catalog.arrays import Ragged
from tunehelm.catalog.batch import Batch, Playlists
from tunehelm.catalog.mentions import Codes, Location
from tunehelm.catalog.records import Standing
from tunehelm.store.exporting import HEADERS

AWKWARD = [
    "Two\nlines",
    '=HYPERLINK("x","y")',
    "'=already guarded",
    "-1",
    "@home",
    "<script>alert(1)</script>",
    "\x1b]0;title\x07\x1b[2J red",
    'Comma, "quote"; tab\t|',
    "NA",
    "夜に駆ける",
]


@pytest.fixture
def source(tmp_path):
    home = Home(tmp_path / "source")
    with closing(home.store):
        yield home


def exported(home):
    with Library.open(home.folder / "home") as library:
        return library.export(home.folder / "out").folder


def imported(folder):
    home = Home(folder.parent / "copy")
    with Library.open(home.folder / "home") as library:
        summary = library.import_path(folder)
    assert (summary.unread, summary.passed_over.count) == ([], 0)
    assert not any(file.left_out for file in summary.files)
    return home


def table(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as text:
        return list(csv.DictReader(text))


def history(home):
    """All that a model would learn from, under names that do not depend on rows' order."""
    data, held = home.data, home.view
    del held["ids"]
    for kind in ("skips", "ratings"):
        marks = getattr(data, kind)
        times = np.nan_to_num(marks.times)
        rows = zip(marks.listeners, marks.tracks, marks.values, times, strict=True)
        held[kind] = sorted((data.listeners[a], data.catalog.ids[b], *rest) for a, b, *rest in rows)
    return held | {"ordered": data.sequences.ordered.tolist(), "status": home.status}


def test_a_history_from_several_sources_comes_back_with_each_listen_once(source):
    song = "Marrow Lanterns | Salt Road"
    source.tell(file(song, "/music/salt.flac", seconds=200), play_counts=9, skip_counts=3)
    source.tell(heard(song), 0, 400, 9000)
    source.tell(heard(song, "spotify"), 10, 410, played=187.654, shuffled=True, ratings=0.5)
    source.tell(heard(song, "spotify"), 20_000, played=4, skipped=True)
    source.tell(heard("Zoë | Only Heard"), 700, listener="ann", ratings=0)
    source.tell(heard("Pike | Same Second"), 700, listener="ann")
    source.tell(row("gone", "Pike | Gravel", available=False), listener="ann", play_counts=2)
    source.tell(("tables", said(" | ", id="007", standing=Standing.PLACEHOLDER)), 50)
    before, folder = history(source), exported(source)
    assert history(imported(folder)) == before
    salt = [it for it in table(folder, "listens") if it["ms_played"] or it["track_id"][0] == "f"]
    assert [list(it.values())[2:] for it in salt] == [
        ["2023-11-14T22:14:10Z", "false", "187654", "true"],
        ["2023-11-14T22:20:50Z", "false", "187654", "true"],
        ["2023-11-15T00:44:00Z", "false", "", "false"],
        ["2023-11-15T03:47:20Z", "true", "4000", "false"],
    ]
    [counts] = [it for it in table(folder, "play_counts") if it["track_id"] == salt[0]["track_id"]]
    assert (counts["plays"], counts["skips"]) == ("9", "3")
    source.add(folder)
    assert (source.status.plays, source.status.skips) == (14, 3)


def test_tracks_keep_their_files_codes_and_columns(source):
    path = os.fsdecode(b"/music/caf\xe9 \n100%.flac")
    columns = {"plays": 7, "time": "late", "mood": "=calm", "label": "Slate", "tempo": 120.125}
    codes = Codes("0b3c1a52-8f6e-4d0a-9c11-2f6f0a7d9e10", "GBAAA2400001", "4" * 22)
    whose, mention = file("A; B | One", locations=(Location(path, 1500, 90_000),), codes=codes)
    source.tell((whose, replace(mention, columns=columns, genres=("Folk", "Jazz"), album="Al")))
    folder = exported(source)
    copy = imported(folder)
    [before], [after] = (list(home.view["tracks"].values()) for home in (source, copy))
    assert after == before | {"isrc": codes.isrc}
    assert copy.data.catalog.spans.tolist() == [[1500, 90_000]]
    assert copy.status.plays == 0
    assert table(exported(copy), "tracks") == table(folder, "tracks")


def test_awkward_text_is_no_formula_and_survives(source):
    mentions = [
        replace(row(text, "A | B")[1], title=text, artists=(f"+{number}",), album=text)
        for number, text in enumerate(AWKWARD)
    ]
    lists = Playlists(AWKWARD[:2], AWKWARD[1:3], Ragged.of([[3, 1, 3], [0, 6]]), [True, False])
    with source.store.writing() as writer:
        writer.write(Batch(Path(), "", "tables", mentions, playlists=lists))
    for number, mention in enumerate(mentions):
        source.tell(("tables", mention), 300 * number, listener="=ann", ratings=1)
    folder = exported(source)
    cells = [cell for name in HEADERS for line in table(folder, name) for cell in line.values()]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
    copy = imported(folder)
    assert history(copy) == history(source)
    assert sorted(copy.data.catalog.titles) == sorted(AWKWARD)
    assert copy.view["sessions"][0] == ("=ann", AWKWARD, [START + 300 * n for n in range(10)])


def test_the_command_writes_radio_listens_and_saved_playlists(run, tmp_path):
    assert "listens.csv 6" in " ".join(run("export", "out").split())
    saved = table(tmp_path / "out", "saved_playlists")
    assert [(it["listener"], it["playlist_name"], it["track_id"]) for it in saved] == [
        ("ann", "Rainy days", id_) for id_ in ("t2", "odd", "t2")
    ]
    status = imported(tmp_path / "out").status
    assert (status.tracks, status.playlists, status.plays, status.skips) == (33, 31, 17, 1)


def test_an_export_replaces_only_an_export(library, tmp_path):
    folder = library.export(tmp_path / "out").folder
    library.export(folder)
    assert sorted(path.stem for path in folder.iterdir()) == sorted(HEADERS)
    (folder / "tracks.csv").write_text("track_id,title,artist\nmine,Own,Table\n")
    with pytest.raises(InputError, match="no earlier export"):
        library.export(folder)
    assert "mine" in (folder / "tracks.csv").read_text()
