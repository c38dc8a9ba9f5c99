import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect
from stores import TRACKS, Home

from tunehelm.errors import InputError
from tunehelm.services.importing import import_paths
from tunehelm.store import Store
from tunehelm.store.migrating import alembic_config
from tunehelm.store.schema import all_tables
from tunehelm.store.store import SCHEMA_VERSION

in_a_file = pytest.mark.parametrize("home", ["sqlite"], indirect=True)


@in_a_file
def test_the_migrations_build_the_declared_tables(home):
    assert ScriptDirectory.from_config(alembic_config()).get_current_head() == SCHEMA_VERSION
    with home.store.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []
        for name, table in all_tables().tables.items():
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


@in_a_file
def test_a_newer_home_is_refused_untouched(home):
    home.store.close()
    with closing(sqlite3.connect(home.store.path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = {path: path.read_bytes() for path in home.store.path.parent.iterdir()}
    with pytest.raises(InputError, match="newer tunehelm"):
        Store.open(home.store.path.parent)
    assert {path: path.read_bytes() for path in home.store.path.parent.iterdir()} == before


@in_a_file
def test_a_home_that_is_not_a_store_gets_a_message(home):
    with pytest.raises(InputError, match="not a database"):
        Store.open(home.write(TRACKS * 9, "other/store.sqlite").parent)
    with pytest.raises(InputError, match="--home"):
        Store.open(home.write(TRACKS))


def test_stores_with_equal_content_differ_in_revision(tmp_path):
    assert Home(tmp_path / "a").store.revision() != Home(tmp_path / "b").store.revision()


@in_a_file
def test_reading_the_revision_loads_no_heavy_library(home):
    code = (
        "import sys; from tunehelm.store import Store; Store.open(sys.argv[1]).revision();"
        "print({'sqlalchemy', 'alembic', 'duckdb'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, str(home.store.path.parent)]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_a_reader_sees_the_old_content_during_an_import(home):
    seen = []
    paths = [home.write(TRACKS), home.write("playlist_id,track_id\np,t1\n", "lists.csv")]
    import_paths(home.store, paths, progress=lambda *_: seen.append(home.status.tracks))
    assert (set(seen), home.status.tracks) == ({0}, 3)


@in_a_file
def test_imports_at_once_into_a_new_home_all_succeed(home):
    def add(number):
        path = home.write(f"track_id,title,artist\n{number},A,B\n", f"{number}.csv")
        import_paths(Store.open(home.folder / "shared"), [path])

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(add, range(3)))
    assert list(Store.open(home.folder / "shared").dataset()[0].catalog.ids) == ["0", "1", "2"]
