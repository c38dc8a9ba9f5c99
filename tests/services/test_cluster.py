import json
import os
import signal
import socket
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest
from homes import ring_home, write_table
from music import music_folder
from ray_cluster import loopback_cluster

from tunehelm import InputError, Library
from tunehelm.audio.hearing import hear
from tunehelm.audio.jobs import Job
from tunehelm.catalog.sounds import Fault
from tunehelm.cluster import connected
from tunehelm.evaluation import Entrant, Plan
from tunehelm.methods import method_class
from tunehelm.mixing.request import MixRequest
from tunehelm.services.cluster_audio import hear_on

needs_ray = pytest.mark.skipif(
    not (find_spec("ray") or os.environ.get("CI")), reason="Ray is not installed"
)


@pytest.fixture(scope="module")
def address():
    """Of two workers. The connection is kept, since each new one would start new workers."""
    with loopback_cluster(2) as cluster, connected(cluster.address):
        yield cluster.address


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Library.open(ring_home(tmp_path_factory.mktemp("ring"))) as library:
        yield library


@needs_ray
def test_a_batch_is_answered_as_in_one_process_and_mostly_elsewhere(address, library, monkeypatch):
    library.ban("track", "t5")
    lines = [json.dumps({"seeds": [f"t{n % 30}"], "seed": n}) for n in range(40)]
    lines[3:3] = [
        "not JSON",
        {"seeds": ["no such track"]},
        {"seeds": ["t1"], "artist_separation": 30},  # which reads the store's log of plays
        {"seeds": ["t1"], "method": "popular"},
    ]
    defaults = MixRequest(method="markov", length=5, seed=0, now="2025-03-01T18:00")
    expected = list(map(repr, library.batch(lines, defaults)))
    here, answer = [], library.answer
    monkeypatch.setattr(library, "answer", lambda request: here.append(request) or answer(request))
    assert list(map(repr, library.batch(lines, defaults, ray=address))) == expected
    assert [request.seeds[0] for request in here] == ["no such track", "t1"]


@needs_ray
def test_analysis_finds_what_one_process_does(address, tmp_path):
    paths = [*music_folder(tmp_path, 2, seconds=2), tmp_path / "gone.flac"]
    rows = [{"track_id": it.stem, "title": it.stem, "artist": "A", "path": it} for it in paths]
    with Library.open(tmp_path / "home") as library:
        library.import_path(write_table(tmp_path / "tracks.csv", rows))
        summary = library.analyze(ray=address)
        assert (summary.analyzed, summary.faults) == (2, {Fault.MISSING: 1})
        records = library._home.store().fetch("SELECT record FROM analyses WHERE digest <> ''")
    assert {record for (record,) in records} == {hear(path).record for path in paths[:2]}


@needs_ray
def test_files_that_workers_cannot_see_are_sent(address, tmp_path, monkeypatch, caplog):
    [path] = music_folder(tmp_path, 1, seconds=3)
    monkeypatch.chdir(path.parent)  # the workers stay where they were started
    jobs = [Job(path.name, 0, 1500), Job(path.name, 1500), Job("gone.flac")]
    with connected(address) as cluster:
        assert dict(hear_on(cluster, jobs, 60)) == {job: hear(*job) for job in jobs}
    assert "cannot see some files" in caplog.text


@needs_ray
def test_a_sweep_outlives_a_killed_worker_with_the_same_figures(address, library, tmp_path):
    victim, own_id = tmp_path / "victim", os.getpid()

    @dataclass(frozen=True)
    class Doomed(method_class("popular")):
        @classmethod
        def fit(cls, data, fitting):
            if os.getpid() != own_id and not victim.exists():
                victim.write_text(str(os.getpid()))
                os.kill(os.getpid(), signal.SIGKILL)
            return super().fit(data, fitting)

    split, plan = library.split(share=0.3), Plan(seeds=(0, 1), tune=2, continuations=3)
    fitted = Entrant(library.engine("markov").method, label="leaky")
    methods = ["rules", "random", Doomed, fitted]
    reports = [library.evaluate(methods, split=split, plan=plan, ray=it) for it in (None, address)]
    timings = {"results": {"__all__": {"train_seconds", "query_ms"}}}
    assert reports[0].model_dump(exclude=timings) == reports[1].model_dump(exclude=timings)
    assert (len(reports[1].results), list(reports[1].failures)) == (3, ["leaky"])
    assert int(victim.read_text()) != own_id


@needs_ray
def test_a_worker_with_other_software_is_named_as_the_cause(address, monkeypatch):
    monkeypatch.setattr("tunehelm.cluster.version", lambda name: "0.0.1")
    with connected(address) as cluster, pytest.raises(InputError, match=r"not 0\.0\.1\. Every"):
        list(cluster.starmap(Path, [("a",)]))


@needs_ray
@pytest.mark.parametrize("address", ["", "local", "127.0.0.1", "http://127.0.0.1:1", "[::1:x"])
def test_what_is_no_address_is_refused(address, library):
    with pytest.raises(InputError, match="is not a Ray address"):
        library.analyze(ray=address)


@needs_ray
def test_an_address_where_nothing_answers_is_refused_before_ray_tries_it(library):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match=r"Nothing answers at 127\.0\.0\.1"):
            library.evaluate(["random"], ray=f"127.0.0.1:{deaf.getsockname()[1]}")


def test_a_missing_extra_names_its_command(library, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(InputError, match=r'tunehelm\[ray\].* install .*"ray\[client\]>='):
        library.analyze(ray="auto")
