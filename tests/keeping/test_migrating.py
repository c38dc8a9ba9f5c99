from functools import partial
from zipfile import ZipFile

import pytest
from next_schema import next_schema
from stores import rows_of

from tunehelm import InputError, Library
from tunehelm.store import store


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    return partial(next_schema, tmp_path, monkeypatch)


def test_a_migration_backs_up_first_and_loses_no_listen(home, add_migration, tmp_path, caplog):
    before = rows_of(home)
    add_migration()
    with Library.open(home) as library:
        assert library.status().plays == 17
    assert rows_of(home)["listens"] == before["listens"]
    assert list(rows_of(home)["alembic_version"]) == [("test",)]
    [kept] = (home / "backups").iterdir()
    assert str(kept) in caplog.text
    with ZipFile(kept) as archive:
        archive.extractall(tmp_path / "old")
    assert rows_of(tmp_path / "old") == before


def test_an_older_backup_is_migrated_as_it_is_restored(home, library, add_migration, tmp_path):
    backup = library.backup(tmp_path).path
    add_migration("op.execute('UPDATE listens SET time = time + 1')")
    with Library.open(tmp_path / "new") as new:
        new.restore(backup)
    times = [sorted(row[1] for row in rows_of(it)["listens"]) for it in (home, tmp_path / "new")]
    assert [time + 1 for time in times[0]] == times[1]


def test_a_failed_migration_changes_nothing_however_often_it_is_tried(home, add_migration):
    before = rows_of(home)
    add_migration("op.execute('DELETE FROM listens'); raise KeyboardInterrupt")
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            store.Store.open(home)
    assert rows_of(home) == before
    assert len(list((home / "backups").iterdir())) == 1


def test_there_is_no_migration_without_its_backup(home, add_migration):
    before = rows_of(home)
    add_migration()
    (home / "backups").write_text("in the way")
    with pytest.raises(InputError, match="backups"):
        store.Store.open(home)
    assert rows_of(home) == before
