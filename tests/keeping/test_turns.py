import logging
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from homes import add_track
from served import ids, serving
from sqlalchemy import event

from tunehelm import Library, locks
from tunehelm.atomic import replace_file
from tunehelm.drafts import draft_folder
from tunehelm.locks import turn_at
from tunehelm.services import models_seal
from tunehelm.store import Store, turns


@pytest.fixture
def said_waiting(monkeypatch):
    said = Event()
    handler = logging.Handler()
    handler.emit = lambda record: record.getMessage().startswith("Waiting for") and said.set()
    monkeypatch.setattr(locks.log, "handlers", [handler])
    for module in (locks, turns):
        monkeypatch.setattr(module, "PATIENCE_SECONDS", 0.01)
    return said


def test_a_second_writer_says_that_it_waits_and_then_succeeds(home, library, said_waiting):
    with ThreadPoolExecutor(1) as pool, closing(Store.open(home)) as store:
        with store.transaction(write=True):
            importing = pool.submit(add_track, home, "new")
            assert said_waiting.wait(60)
            assert library.mix(method="markov").tracks
        importing.result()
    assert library.status().tracks == 34


def test_the_server_answers_during_a_long_write_and_its_own_writes_wait(home, said_waiting):
    feedback = {"track_id": "t1", "outcome": "finish"}
    with serving(home) as site, ThreadPoolExecutor(2) as pool, closing(Store.open(home)) as store:
        before = site.library.status().plays
        with store.transaction(write=True):
            writes = [
                pool.submit(site.bob.post, "/v1/feedback", json=feedback),
                pool.submit(site.ann.post, "/v1/radio", json={"seeds": ["t1"]}),
            ]
            assert said_waiting.wait(60)
            assert ids(site.owner.post("/v1/mix", json={"seeds": ["t1"]}))
            assert not any(it.done() for it in writes)
        assert [it.result().status_code for it in writes] == [204, 201]
        assert site.library.status().plays == before + 1


@pytest.mark.parametrize(
    ("lock", "job"),
    [
        ("models/markov/training.lock", lambda library: library.train("markov")),
        ("analysis.lock", lambda library: library.analyze(workers=1)),
        ("sync.lock", lambda library: library.restore(library.backup(library.home).path)),
    ],
)
def test_a_second_job_says_that_it_waits_and_then_succeeds(home, library, said_waiting, lock, job):
    with ThreadPoolExecutor(1) as pool:
        with turn_at(home / lock, "testing"):
            second = pool.submit(job, library)
            assert said_waiting.wait(60)
            assert not second.done()
        assert second.result()


def test_only_the_drafts_of_dead_commands_are_swept(tmp_path):
    killed, starting = tmp_path / ".tunehelm-a.draft", tmp_path / ".tunehelm-b.draft"
    (killed / "work").mkdir(parents=True)
    starting.mkdir()
    with draft_folder(tmp_path) as first, draft_folder(tmp_path):
        assert first.exists()
    assert list(tmp_path.iterdir()) == [starting]


def test_an_abandoned_part_of_a_file_is_swept(tmp_path):
    old, new = tmp_path / ".tunehelm-a.part", tmp_path / ".tunehelm-b.part"
    old.touch()
    new.touch()
    os.utime(old, (0, time.time() - 86_400))
    replace_file(tmp_path / "mix.m3u8", b"")
    assert (old.exists(), new.exists()) == (False, True)


def zero_the_end(path):
    """As a power cut may leave a file: its length is right, and its data never arrived."""
    content = path.read_bytes()
    path.write_bytes(content[:128].ljust(len(content), b"\0"))


@pytest.mark.parametrize("is_large", [False, True])
def test_a_garbled_array_is_noticed_and_rebuilt(home, monkeypatch, caplog, is_large):
    def ranking():
        with Library.open(home) as library:
            return library.next("t3", method="markov", now="2024-06-01T12:00")

    before = ranking()
    assert "damaged" not in caplog.text
    path = max(home.glob("models/markov/*/*.npy"), key=lambda it: it.stat().st_size)
    written = path.stat()
    zero_the_end(path)
    if is_large:
        monkeypatch.setattr(models_seal, "ALWAYS_READ_BYTES", 0)
    else:
        os.utime(path, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert ranking().tracks[0].id == before.tracks[0].id == "t4"
    assert "damaged" in caplog.text


def test_ctrl_c_in_a_query_frees_the_store_though_a_result_is_still_held(home):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with closing(Store.open(home)) as store, closing(Store(store.path, patience=0)) as other:
        with pytest.raises(KeyboardInterrupt), store.transaction(write=True) as connection:
            held = connection.exec_driver_sql("SELECT * FROM mentions")
            event.listen(connection, "after_cursor_execute", interrupt)
            connection.exec_driver_sql("DELETE FROM listens")
        with other.transaction(write=True) as connection:
            assert connection.exec_driver_sql("SELECT count(*) FROM listens").scalar() == 6
        assert held.cursor
