from datetime import UTC, datetime

import pytest
from databases import PASSWORD, OwnDatabase, postgres_server
from stores import view

from tunehelm import InputError, Library
from tunehelm.catalog.batch import Count
from tunehelm.sources.database import PASSWORD_VARIABLE, Database

SONGS = "SELECT * FROM songs"
NOON = "'2025-03-03 12:00:00'"


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def own(request, tmp_path, monkeypatch):
    if request.param == "sqlite":
        own = OwnDatabase(f"sqlite:///{tmp_path}/our station #1.db")
    else:
        own = OwnDatabase(request.getfixturevalue("postgres"), PASSWORD)
        own.run("DROP TABLE IF EXISTS songs, spins")
        monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    own.run(
        "CREATE TABLE songs (track_id integer, title text, artist text, seconds numeric(6, 2), "
        "available boolean, changed timestamp)",
        "CREATE TABLE spins (id integer, listener text, track_id integer, played_at timestamp)",
        *(
            f"INSERT INTO songs VALUES ({n}, 'Café {n}', 'Act {n}', 200.5, true, "
            f"'2025-03-0{n} 09:00:00')"
            for n in (1, 2, 3)
        ),
    )
    return own


@pytest.fixture
def library(tmp_path):
    with Library.open(tmp_path / "home") as library:
        yield library


def held(library):
    return view(library._home.store().dataset()[0])


def test_a_query_reads_as_a_table_does(own, library):
    query = "SELECT track_id AS ref, title, artist, seconds, ':x 5%' AS slot FROM songs -- all\n;"
    summary = library.import_query(own.url, query, columns={"track_id": "ref"})
    assert summary.files[0].counts == {"tracks": Count(added=3)}
    facts = {"title": "Café 2", "artists": ["Act 2"], "duration_ms": 200_500, "slot": ":x 5%"}
    assert held(library)["tracks"]["2"] == {"standing": "LISTED", **facts}


def test_only_rows_from_the_mark_on_are_read_and_none_is_lost(own, library):
    def read(**options):
        return library.import_query(own.url, SONGS, mark="Changed", **options).files[0].counts

    assert read() == {"tracks": Count(added=3)}
    own.run(
        "UPDATE songs SET title = 'Unseen' WHERE track_id = 1",
        "INSERT INTO songs VALUES (4, 'Same Second', 'Act 4', 1, true, '2025-03-03 09:00:00')",
        "INSERT INTO songs VALUES (5, 'Unmarked', 'Act 5', 1, true, NULL)",
        f"UPDATE songs SET title = 'Renamed', changed = {NOON} WHERE track_id = 2",
    )
    assert read() == {"tracks": Count(added=2, updated=1, known=1)}
    assert read() == {"tracks": Count(known=2)}
    tracks = held(library)["tracks"]
    assert [tracks[id]["title"] for id in "12"] == ["Café 1", "Renamed"]
    assert "changed" not in tracks["1"]
    assert read(from_start=True) == {"tracks": Count(updated=1, known=4)}


def test_blocks_give_what_one_reading_would(own, library, monkeypatch):
    monkeypatch.setattr("tunehelm.sources.tables.querying.BLOCK_CELLS", 8)
    whose = ["'a'", "'b'", "NULL", "NULL", "'a'", "'b'", "'a'", "'b'", "'a'"]
    rows = [f"({n}, {it}, {n % 3 + 1}, '2025-03-03 12:0{n}:00')" for n, it in enumerate(whose)]
    own.run(f"INSERT INTO spins VALUES {', '.join(rows)}")
    library.import_query(own.url, SONGS)
    summary = library.import_query(own.url, "SELECT * FROM spins", mark="id").files[0]
    assert (summary.counts["listens"].added, summary.left_out) == (7, {"no listener": 2})
    library.import_query(own.url, "SELECT listener AS playlist, track_id FROM spins ORDER BY id")
    assert held(library)["playlists"] == {"a": list("1213"), "b": list("232")}


def test_a_withdrawal_reaches_a_stale_model_and_its_radio_and_keeps_history(own, library, tmp_path):
    own.run(
        *(f"INSERT INTO spins VALUES ({n}, 'air', {n}, '2025-03-03 08:0{n}:00')" for n in (1, 2))
    )
    library.import_query(own.url, SONGS, mark="changed")
    library.import_query(own.url, "SELECT * FROM spins")
    library.train("markov")
    library.never_wait()
    asked = {"method": "markov", "listener": "air"}
    radio = library.radio(**asked)
    assert "2" in {track.id for track in radio.upcoming(9)}
    own.run(f"UPDATE songs SET available = false, changed = {NOON} WHERE track_id = 2")
    with Library.open(tmp_path / "home") as importer:
        importer.import_query(own.url, SONGS, mark="changed")
    assert library.is_due("markov")
    assert {track.id for track in library.mix(rested_days=0, **asked).tracks} == {"1", "3"}
    assert "2" not in {radio.next().id for _ in range(9)}
    assert held(library)["sessions"][0][1] == ["1", "2"]


def test_separation_holds_against_plays_that_the_model_lacks(own, library):
    library.import_query(own.url, "SELECT 1 AS playlist_id, * FROM songs")
    library.train("markov")
    library.never_wait()
    own.run(f"INSERT INTO spins VALUES (1, 'air', 3, {NOON})")
    library.import_query(own.url, "SELECT * FROM spins", mark="played_at")
    now = datetime(2025, 3, 3, 12, 30, tzinfo=UTC)
    mix = library.mix(method="markov", listener="air", now=now, track_separation=60, length=3)
    assert {track.id for track in mix.tracks} == {"1", "2"}


def test_the_database_is_never_written_to(own, library):
    with pytest.raises(InputError):
        library.import_query(own.url, "DELETE FROM songs RETURNING *")
    database = Database.at(own.url)
    refused = pytest.raises(InputError, match=r"read-?only")
    with refused, database.reading() as connection, database.explaining():
        connection.exec_driver_sql("DELETE FROM songs")
    assert own.run("SELECT count(*) FROM songs") == [(3,)]


@pytest.mark.parametrize(
    ("query", "options", "cause"),
    [
        ("SELECT * FROM sungs", {}, "sungs"),
        (SONGS, {"mark": "stamp"}, "one of the query's columns: track_id, title"),
        ("SELECT seconds FROM songs", {}, "no track_id column"),
        ("SELECT 1 AS playlist_id, * FROM songs", {"mark": "changed"}, "replaced whole"),
        ("SELECT * FROM spins", {"listener": "air"}, "its own listeners"),
        ("SELECT NULL AS track_id, title FROM songs", {}, "None of the query's rows"),
    ],
)
def test_a_bad_query_names_its_cause_and_leaves_nothing(own, library, query, options, cause):
    with pytest.raises(InputError, match=cause):
        library.import_query(own.url, query, **options)
    assert not library.home.exists()


def test_a_missing_file_is_not_created(library, tmp_path):
    with pytest.raises(InputError, match="no database file"):
        library.import_query(f"sqlite:///{tmp_path}/typo.db", SONGS)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("own", ["postgres"], indirect=True)
def test_the_password_is_neither_kept_nor_shown(own, library, monkeypatch):
    summary = library.import_query(own.url.replace("+psycopg", ""), SONGS, mark="changed")
    kept = b"".join(it.read_bytes() for it in library.home.rglob("*") if it.is_file())
    assert b"Act 1" in kept
    assert b"ss:w" not in kept + summary.model_dump_json().encode()
    monkeypatch.setenv(PASSWORD_VARIABLE, "hunter2")
    for url in (own.url, own.url.replace("station@", "station:hunter2@"), "station:hunter2@db"):
        with pytest.raises(InputError, match=rf"{PASSWORD_VARIABLE}|not a URL") as refusal:
            library.import_query(url, SONGS)
        assert "hunter2" not in str(refusal.value)
