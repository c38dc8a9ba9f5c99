import json
import os
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from fake_players import PASSWORD
from homes import add_track
from served import serving
from stores import rows_of

from tunehelm import InputError, Library
from tunehelm.store import archives
from tunehelm.store.archives import MANIFEST


@pytest.fixture
def backup(library, tmp_path):
    return library.backup(tmp_path / "backup.zip").path


def restored(backup, home):
    with Library.open(home) as library:
        return library.restore(backup)


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rezip(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def files_in(folder):
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not path.name.endswith(("-shm", "-wal"))
    }


def test_a_restored_home_has_the_same_store(home, backup, tmp_path):
    restored(backup, tmp_path / "new")
    assert rows_of(tmp_path / "new") == rows_of(home)
    assert len(rows_of(home)["listens"]) == 6


@pytest.mark.parametrize("is_laid_over", [True, False])
def test_a_restored_home_gives_the_same_mix_as_a_model_that_is_behind(
    home, library, tmp_path, is_laid_over
):
    def mix(library):
        return library.mix("t1", length=20, seed=5, listener="ann", now="2024-06-01T12:00")

    for number in range(20):
        add_track(home, f"early {number}", f"Early {number}", path=f"/music/{number}.flac")
    library.train(seed=3)
    add_track(home, "late", path="/music/late.flac")
    if is_laid_over:
        mix(library)
    backup = library.backup(tmp_path)
    assert restored(backup.path, tmp_path / "new").models == ["default", "markov"]
    with Library.open(tmp_path / "new") as other:
        assert mix(other) == mix(library)
        assert other.status().models == library.status().models
        assert other.status().models[0].stale
        library.train()
        assert mix(other) != mix(library)


def test_a_backup_is_private_and_holds_no_secret(home, library, tmp_path):
    token = library.create_token("bo").secret
    library.own_playlists("ann").delete(library.own_playlists("ann").list()[0].id)
    path = library.backup(tmp_path).path
    assert os.name != "posix" or path.stat().st_mode & 0o777 == 0o600
    content = b"".join(members(path).values())
    [kept] = json.loads((home / "secrets.json").read_text()).values()
    for hidden in (PASSWORD, kept, json.dumps(kept)[1:-1], token, "Rainy days"):
        assert hidden.encode() not in content
    assert b"Song 7" in content


def test_the_commands_say_what_to_connect_again(run, home, tmp_path):
    assert "Wrote and checked" in run("backup")
    [path] = tmp_path.glob("tunehelm-backup-*.zip")
    assert "tunehelm connect" not in run("restore", path)
    told = run("restore", path, "--home", tmp_path / "new")
    assert "tunehelm connect subsonic http://127.0.0.1" in told
    assert "--user ann" in told
    assert "kept" not in told


def test_restoring_keeps_what_the_home_held(home, library, backup, tmp_path):
    before = rows_of(home)
    add_track(home, "later")
    later = rows_of(home)
    first, second = library.restore(backup).kept, library.restore(backup).kept
    assert rows_of(home) == before != later
    assert first != second
    library.restore(first)
    assert rows_of(home) == later


def test_a_revoked_token_stays_revoked(library, tmp_path):
    lost, good = library.create_token("ann"), library.create_token("bo")
    backup = library.backup(tmp_path).path
    library.tokens.revoke(lost.id)
    library.restore(backup)
    assert library.tokens.find(lost.secret) is None
    assert library.tokens.find(good.secret).name == "bo"


def garble_end(path):
    content = path.read_bytes()
    path.write_bytes(content[:20_000] + b"\xff" * (len(content) - 20_000))


@pytest.mark.parametrize("damage", [garble_end, lambda path: path.write_bytes(b"junk" * 999)])
def test_a_damaged_store_is_not_backed_up_and_is_set_aside(home, library, backup, run, damage):
    before, good = rows_of(home), backup.read_bytes()
    library.close()
    damage(home / "store.sqlite")
    remains = (home / "store.sqlite").read_bytes()
    assert "tunehelm restore" in run("backup", backup, code=2)
    assert backup.read_bytes() == good
    assert (library.restore(backup).kept / "store.sqlite").read_bytes() == remains
    assert rows_of(home) == before


def with_sql(sql):
    def change(path, files):
        store = path.with_name("changed.sqlite")
        store.write_bytes(files["store.sqlite"])
        with closing(sqlite3.connect(store)) as connection, connection:
            connection.execute(sql)
        rezip(path, files | {"store.sqlite": store.read_bytes()})

    return change


def with_manifest(added=(), **fields):
    def change(path, files):
        manifest = json.loads(files[MANIFEST]) | fields
        manifest["files"] += added
        rezip(path, files | dict.fromkeys(added, b"x") | {MANIFEST: json.dumps(manifest)})

    return change


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda path, files: path.unlink(), "no file"),
        (lambda path, files: path.write_bytes(b""), "not a tunehelm backup"),
        (lambda path, files: path.write_bytes(path.read_bytes()[:-100]), "cut short"),
        (lambda path, files: rezip(path, {"endsong_0.json": "[]"}), "tunehelm import"),
        (lambda path, files: rezip(path, {MANIFEST: files[MANIFEST]}), "missing"),
        (lambda path, files: rezip(path, files | {MANIFEST: "[" * 9999}), "damaged"),
        (lambda path, files: rezip(path, files | {"store.sqlite": b""}), "no library"),
        (lambda path, files: rezip(path, files | {"store.sqlite": b"junk" * 999}), "damaged"),
        (with_manifest(format=2, made_at=None), "newer"),
        (with_manifest(["../outside"]), "no backup holds"),
        (with_sql("UPDATE alembic_version SET version_num = '9999'"), "newer"),
        (with_sql("DELETE FROM listeners"), "damaged"),
        (with_sql("DROP TABLE listens"), "damaged"),
    ],
)
def test_a_bad_backup_is_refused_untouched(home, backup, run, tmp_path, spoil, told):
    spoil(backup, members(backup))
    before = files_in(tmp_path)
    assert told in run("restore", backup, code=2)
    assert told in run("restore", backup, "--home", tmp_path / "new", code=2)
    assert files_in(tmp_path) == before
    assert not (tmp_path / "new").exists()


def test_no_changed_byte_gets_through(backup, tmp_path):
    good, files, draws, refused = backup.read_bytes(), members(backup), random.Random(0), 0
    for trial in range(40):
        spoilt = bytearray(good)
        spoilt[draws.randrange(len(good))] ^= 1 << draws.randrange(8)
        backup.write_bytes(spoilt)
        (folder := tmp_path / str(trial)).mkdir()
        try:
            listed = archives.unpack(backup, folder).files
        except InputError:
            refused += 1
        else:  # such as a member's date
            assert all((folder / name).read_bytes() == files[name] for name in listed)
    assert refused > 20


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_FILES"])
def test_a_backup_past_a_limit_is_not_unpacked(backup, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 5)
    monkeypatch.delattr(ZipFile, "extractall")
    with pytest.raises(InputError, match="past the limits"):
        restored(backup, tmp_path / "new")


def test_a_backup_replaces_only_a_backup(home, library, backup):
    assert library.backup(backup).path == backup
    with pytest.raises(InputError, match="is not a tunehelm backup"):
        library.backup(home / "store.sqlite")
    with pytest.raises(InputError, match="no folder"):
        library.backup(home / "missing" / "backup.zip")


def test_a_newer_home_is_neither_backed_up_nor_replaced(home, library, backup, run):
    library.close()
    with closing(sqlite3.connect(home / "store.sqlite")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = files_in(home)
    for line in (["backup"], ["restore", backup], ["export", "out"], ["status"]):
        assert "newer tunehelm" in run(*line, code=2)
    assert files_in(home) == before


def test_a_backup_beside_a_writer_has_all_that_was_acknowledged(home, library, tmp_path):
    heard, has_begun, stop = [], Event(), Event()

    def listen():
        with Library.open(home) as other:
            radio = other.radio(method="markov", listener="cy")
            while not stop.is_set():
                heard.append(radio.feedback(radio.next().id, "finish"))
                has_begun.set()

    with ThreadPoolExecutor(1) as pool:
        listening = pool.submit(listen)
        try:
            assert has_begun.wait(60)
            least = len(heard)
            backup = library.backup(tmp_path).path
        finally:
            stop.set()
        listening.result()
    restored(backup, tmp_path / "new")
    assert least <= len(rows_of(tmp_path / "new")["listens"]) - 6 <= len(heard)


def test_a_running_server_follows_a_restore(home, library, tmp_path):
    def offered(site):
        reply = site.owner.post("/v1/next", json={"top": 100, "method": "markov"})
        return {track["id"] for track in reply.raise_for_status().json()["tracks"]}

    with serving(home) as site:
        backup = library.backup(tmp_path).path
        add_track(home, "later")
        library.train("markov")
        assert "later" in offered(site)
        library.restore(backup)
        assert "later" not in offered(site)
        assert "t1" in offered(site)
