"""A whole home in PostgreSQL, against the same home in SQLite."""

import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from frozen_home import build
from next_schema import next_schema
from served import ids, serving
from stores import TRACKS, file, heard, row, rows_of, view

from tunehelm import Library
from tunehelm.errors import InputError
from tunehelm.store.listeners import listener_id
from tunehelm.store.place import URL_VARIABLE, open_store
from tunehelm.store.reading import read_revision
from tunehelm.store.schema import all_tables
from tunehelm.store.store import StoreError
from tunehelm.store.totals import read_totals


def rows(store):
    with store.transaction() as connection:
        return {
            name: sorted(connection.execute(table.select()), key=repr)
            for name, table in all_tables().tables.items()
        }


def store_of(library):
    return library._home.store()


def mixed(library):
    return library.mix("t1", method="markov", listener="ann", seed=5).tracks


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("in-a-file")
    with Library.open(build(folder)) as library:
        return library.backup(folder / "backup.zip").path


@pytest.fixture
def in_a_file(backup, tmp_path):
    with Library.open(tmp_path / "file") as library:
        library.restore(backup)
        yield library


@pytest.fixture
def url(in_a_file, empty_url, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, empty_url)


@pytest.fixture
def library(url, backup, tmp_path):
    with Library.open(tmp_path / "moved") as library:
        library.restore(backup)
        yield library


def test_a_backup_moves_a_home_in_and_out_with_every_row(library, in_a_file, tmp_path):
    before = rows(store_of(in_a_file))
    assert not (library.home / "store.sqlite").exists()
    assert rows(store_of(library)) == before
    in_a_file.forget(listener="ann")
    in_a_file.restore(library.backup(tmp_path / "out.zip").path)
    assert rows(store_of(in_a_file)) == before


def test_a_migration_backs_up_first(in_a_file, new_database, backup, tmp_path, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, new_database())
    with Library.open(tmp_path / "old") as library:
        library.restore(backup)
    next_schema(tmp_path, monkeypatch, "op.execute('DELETE FROM listens')")
    with Library.open(tmp_path / "old") as library:
        assert store_of(library).fetch("SELECT count(*) FROM listens") == [(0,)]
    [kept] = (tmp_path / "old" / "backups").glob("before-migration-*")
    shutil.unpack_archive(kept, tmp_path / "kept")
    assert rows_of(tmp_path / "kept") == rows_of(in_a_file.home)


def test_the_same_work_gives_the_same_library_and_mix(url, in_a_file, tmp_path):
    """`build` imports, connects, syncs, trains, bans, saves a playlist and plays a radio."""
    (tmp_path / "again").mkdir()
    with Library.open(build(tmp_path / "again")) as library:
        assert not store_of(library).is_file
        ours, theirs = (view(store_of(it).dataset()[0]) for it in (library, in_a_file))
        assert ours["playlists"] == theirs["playlists"]
        assert ours["plays"] == theirs["plays"]
        assert library.status().plays == in_a_file.status().plays


@pytest.mark.parametrize("whose", [{"listener": "ann"}, {"source": "tables"}])
def test_forgetting_leaves_the_same_rows(library, in_a_file, whose):
    left = []
    for it in library, in_a_file:
        it.forget(**whose)
        left.append(rows(store_of(it)) | {"state": None})
    assert left[0] == left[1]


def test_a_model_trained_on_either_gives_one_mix(library, in_a_file):
    for it in library, in_a_file:
        it.train("markov")
    assert view(store_of(library).dataset()[0]) == view(store_of(in_a_file).dataset()[0])
    assert mixed(library) == mixed(in_a_file)


def test_the_server_plays_a_radio_and_takes_scrobbles(library):
    with serving(library.home) as site:
        assert ids(site.ann.post("/v1/mix", json={"seeds": ["t1"]}))
        radio = site.bob.post("/v1/radio", json={"seeds": ["t1"]}).json()
        step = {"track_id": radio["current"]["id"], "outcome": "like", "advance": True, "key": "k"}
        first, again = (site.bob.post(f"/v1/radio/{radio['id']}/feedback", json=step) for _ in "12")
        assert first.json()["current"]["id"] == again.json()["current"]["id"] != step["track_id"]
        song = {"artist_name": "Pike", "track_name": "Gravel"}
        listen = {"listened_at": 1_700_000_000, "track_metadata": song}
        site.bob.post("/1/submit-listens", json={"listen_type": "single", "payload": [listen]})
        assert "Gravel" in site.bob.get("/1/user/bob/listens").text
        library.tokens.revoke("bob")
        assert site.bob.get("/v1/me").status_code == 401


def test_text_that_postgresql_refuses_comes_back_as_it_was(home):
    titles = ["a\0b", "a\x01\x01b", "\x01\x02\0", "a\\b\t%s?"]
    for title in titles:
        home.tell(row(title, f"Pi\0ke | {title}"), 7, listener=f"n\0{title}")
    home.tell(file("Zoë | Latin", "/caf\udce9.mp3", id="latin"))
    tracks = home.view["tracks"]
    assert [(tracks[it]["title"], tracks[it]["artists"]) for it in titles] == [
        (it, ["Pi\0ke"]) for it in titles
    ]
    assert "/caf\udce9.mp3" in [it.get("path") for it in tracks.values()]
    assert home.store.fetch("SELECT name FROM listeners WHERE name = ?", ("n\0a\0b",))


@pytest.mark.parametrize("home", ["postgres"], indirect=True)
def test_an_id_that_is_too_long_to_index_is_refused_whole(home):
    id_ = "".join(map(chr, random.Random(0).sample(range(0x20000, 0x2A000), 990)))  # 4 bytes each
    with pytest.raises(InputError, match="too long"):
        home.add(f"{TRACKS}{id_},Long,Pike\n")
    assert home.status.tracks == 0


def test_writers_take_turns(home):
    def add(number):
        with closing(home.store.impatient(60)) as store:
            for turn in range(5):
                with store.transaction(write=True) as connection:
                    listener_id(connection, f"{number}.{turn}")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(add, range(3)))
    assert sorted(home.store.fetch("SELECT id FROM listeners")) == [(n,) for n in range(1, 16)]
    with (
        closing(home.store.impatient(0.05)) as hasty,
        home.store.transaction(write=True),
        pytest.raises(StoreError, match="Nothing was changed"),
        hasty.transaction(write=True),
    ):
        pass


def test_a_reader_keeps_its_snapshot_and_stores_no_stale_count(home):
    home.tell(heard("Pike | Gravel"), 7)
    with home.store.transaction() as connection:
        before = read_revision(connection)
        home.tell(heard("Pike | Gravel"), 507)
        assert (read_revision(connection), read_totals(connection)["plays"]) == (before, 1)
    assert home.status.plays == 2


def test_first_commands_at_once_all_succeed_and_survive_lost_connections(new_database, tmp_path):
    url = new_database()
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: open_store(tmp_path, url), range(2))
    with closing(one), closing(other):
        other.fetch(
            "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        assert one.revision() == one.dataset()[1] == other.revision()


def test_a_home_is_never_split_between_two_stores(library, in_a_file, monkeypatch, caplog):
    with Library.open(in_a_file.home) as again:
        assert store_of(again).is_file
    assert "is ignored" in caplog.text
    monkeypatch.delenv(URL_VARIABLE)
    with pytest.raises(InputError, match=f"Set {URL_VARIABLE}"):
        Library.open(library.home)


@pytest.mark.parametrize(
    "password",
    ["hunter2", "a@hunter2", "hunter2/x", "hunter2%zz", "hunter2?x", "[hunter2", "a hunter2"],
)
def test_no_message_holds_the_password(reused_database, tmp_path, password):
    server = reused_database.rpartition("@")[2]
    for scheme in "postgresql", "mysql":
        with pytest.raises(InputError, match=URL_VARIABLE) as refusal:
            open_store(tmp_path, f"{scheme}://station:{password}@{server}")
        assert "hunter2" not in str(refusal.value)


def test_a_missing_driver_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "tunehelm.store.postgres", raising=False)
    with pytest.raises(InputError, match=r"tunehelm\[postgres\].*pip install .*psycopg"):
        open_store(tmp_path, "postgresql://")


def test_a_cold_mix_loads_the_driver_alone(library):
    code = (
        "import sys; from tunehelm import Library;"
        "Library.open(sys.argv[1]).mix('t1', method='markov');"
        "print({'psycopg', 'sqlalchemy', 'alembic'} & set(sys.modules))"
    )
    said = subprocess.check_output([sys.executable, "-c", code, library.home], text=True)
    assert said.strip() == "{'psycopg'}"
