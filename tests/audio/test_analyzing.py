"""Whole runs, with real workers."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from field_faults import field_fault
from homes import write_table
from music import music_folder, tune, write_audio
from typer.testing import CliRunner

from tunehelm import InputError, Library
from tunehelm.catalog.sounds import Fault
from tunehelm.cli.app import app
from tunehelm.services import analysis
from tunehelm.store import Store

posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes and signals")

# Loaded by each worker as it starts: a decoder that reads address 0 when it meets one file.
CRASHING_DECODER = """
import ctypes, av
opening = av.open
def open_or_crash(file, *arguments, **options):
    if b"Song 1" in file.peek():
        ctypes.string_at(0)
    return opening(file, *arguments, **options)
av.open = open_or_crash
"""


@pytest.fixture
def paths(tmp_path):
    return music_folder(tmp_path / "music", 4, seconds=2)


@pytest.fixture
def library(tmp_path, paths):
    """Track n has the file `paths[n]`."""
    rows = [
        {"track_id": n, "title": f"Song {n}", "artist": f"Artist {n}", "path": path}
        for n, path in enumerate(paths)
    ]
    with Library.open(tmp_path / "home") as library:
        library.import_path(write_table(tmp_path / "tracks.csv", rows))
        yield library


def dataset(library):
    return Store.open(library.home).dataset()[0]


def revision(library):
    return Store.open(library.home).revision()


def counts(summary):
    return summary.analyzed, summary.known, summary.failed


def stopping_after(count):
    stop = Event()
    return {"workers": 1, "stop": stop, "watch": lambda now: now.done >= count and stop.set()}


def test_work_is_done_once_and_changes_the_revision_once(library):
    seen = []
    summary = library.analyze(watch=lambda now: seen.append((now.done, revision(library))))
    assert counts(summary) == (4, 0, 0) and library.status().analyzed == 4
    assert seen == [(done, seen[0][1]) for done in range(5)]
    assert (after := revision(library)) != seen[0][1]
    assert counts(library.analyze()) == (0, 4, 0) and revision(library) == after


def test_only_new_audio_is_analysed_again(library, paths):
    library.analyze(workers=1)
    write_audio(paths[0], tune(0, 2, style=0), title="Retagged, at some length")
    write_audio(paths[1], tune(9, 3, key=6))
    paths[2].unlink()
    assert counts(library.analyze(workers=1)) == (1, 3, 0)
    sounds = dataset(library).sounds
    assert sounds.rows.tolist() == [0, 1, 2, 3] and sounds.named["key"][1] == 6


@field_fault("moved or renumbered")
def test_a_scanned_file_keeps_its_analysis_when_it_moves(tmp_path, paths):
    with Library.open(tmp_path / "scanned") as library:
        library.import_path(tmp_path / "music")
        library.analyze(workers=1)
        paths[0].rename(paths[0].with_name("moved.flac"))
        write_audio(paths[1], tune(9, 3), title="Song 1", artist="Artist 1", album="Album 1")
        library.import_path(tmp_path / "music")
        assert counts(library.analyze(workers=1)) == (1, 3, 0)
        row = {"track_id": "mine", "title": "Song 2", "artist": "Artist 2", "path": paths[2]}
        library.import_path(write_table(tmp_path / "again.csv", [row]))
        assert counts(library.analyze()) == (0, 4, 0)
        assert (dataset(library).sounds.rows >= 0).all()


def test_another_version_is_ignored_and_redone(library):
    library.analyze(workers=1)
    with Store.open(library.home).transaction(write=True) as connection:
        connection.exec_driver_sql("UPDATE analyses SET version = 0, record = x'00'")
    assert dataset(library).sounds is None and library.status().analyzed == 0
    assert counts(library.analyze(workers=1)) == (4, 0, 0)


def test_the_most_played_come_first_and_a_stopped_run_carries_on(library, tmp_path):
    plays = [{"listener": "me", "track_id": n, "plays": count} for n, count in [(3, 9), (1, 5)]]
    library.import_path(write_table(tmp_path / "plays.csv", plays))
    assert library.analyze(**stopping_after(1)).left == 3
    assert (dataset(library).sounds.rows >= 0).tolist() == [False, False, False, True]
    assert counts(library.analyze(workers=1)) == (3, 1, 0)


def test_a_mix_sees_results_while_a_thread_analyses(library, monkeypatch):
    monkeypatch.setattr(analysis, "PUBLISH_SECONDS", 0)
    before, seen = revision(library), []

    def watch(now):
        seen.append((revision(library), library.status().analyzed))
        if now.done == 2:
            assert len(library.mix("0", length=2, method="random").tracks) == 2

    with ThreadPoolExecutor() as threads:
        threads.submit(library.analyze, workers=1, watch=watch).result()
    assert seen[2][1] == 2
    # The third track is less than half as much again, so it waits for the fourth.
    revisions = [name for name, _ in seen]
    assert revisions[0] == before and revisions[2] == revisions[3] and len(set(revisions)) == 4


@field_fault("silent file")
@field_fault("files skipped")
def test_faults_are_counted_and_the_unfit_stay_out_of_mixes(library, paths):
    write_audio(paths[1], np.zeros(50_000))
    paths[2].write_text("<html>Not found</html>")
    away = paths[3].rename(paths[3].with_name("away"))
    shown = CliRunner().invoke(app, ["analyze", "--home", str(library.home)]).stdout
    assert "Analysed 1 in" in shown and "Failed: 3." in shown
    assert f"Silent, and left out of mixes: 1\n  {paths[1]}\n" in shown
    assert [track.id for track in library.mix("0", method="random").tracks] == ["3"]

    away.rename(paths[3])
    totals = set()
    summary = library.analyze(watch=lambda now: totals.add(now.total))
    assert totals == {1} and counts(summary) == (1, 1, 2)
    assert summary.faults == {Fault.SILENT: 1, Fault.UNDECODABLE: 1}


@posix
@field_fault("silent file")
def test_a_file_that_hangs_times_out_and_the_run_goes_on(library, paths):
    library.analyze(workers=1)
    for path in paths[:2]:
        path.unlink()
    os.mkfifo(paths[0])  # opening it waits for a writer, for ever
    paths[1].mkdir()
    summary = library.analyze(workers=1, time_limit=1)
    assert summary.problems[0].fault == Fault.TIMED_OUT and summary.left == 0
    with pytest.raises(OSError, match="No such device"):  # nothing is left waiting to read it
        os.open(paths[0], os.O_WRONLY | os.O_NONBLOCK)
    assert not dataset(library).sounds.unfit.any()


@posix
def test_a_decoder_that_crashes_costs_one_track(library, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(CRASHING_DECODER)
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        summary = library.analyze(workers=1)
    assert counts(summary) == (3, 0, 1)
    assert [(it.fault, it.detail[:18]) for it in summary.problems] == [
        (Fault.CRASHED, "Segmentation fault")
    ]
    assert counts(library.analyze()) == (0, 3, 1)
    assert counts(library.analyze(retry=True)) == (1, 3, 0)


@posix
@pytest.mark.parametrize("sent", ["SIGINT", "SIGKILL"])
def test_a_script_with_no_guard_resumes_after_a_signal(library, tmp_path, sent):
    (tmp_path / "script.py").write_text(f"""
import os, signal, sys
from tunehelm import Library
from tunehelm.services import analysis
analysis.SAVE_SECONDS = {0 if sent == "SIGKILL" else 999}
signal.signal(signal.SIGINT, signal.default_int_handler)
end = lambda now: now.done == 2 and os.killpg(0, signal.{sent})
Library.open(sys.argv[1]).analyze(workers=1, watch=end)
""")
    command = [sys.executable, tmp_path / "script.py", library.home]
    ended = subprocess.run(command, capture_output=True, process_group=0)
    assert ended.returncode == -signal.Signals[sent], ended.stderr
    shown = CliRunner().invoke(app, ["analyze", "--json", "--home", str(library.home)]).stdout
    assert {"analyzed": 2, "known": 2, "failed": 0}.items() <= json.loads(shown).items()


@pytest.mark.parametrize("options", [{"workers": 0}, {"time_limit": float("nan")}])
def test_senseless_options_are_refused(library, options):
    with pytest.raises(InputError, match="1 to 1,024 workers"):
        library.analyze(**options)


def test_a_worker_loads_nothing_heavy():
    code = "import sys, tunehelm.audio.hearing, tunehelm.audio.jobs; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "av" in loaded and {"jax", "scipy", "sqlalchemy", "pydantic"}.isdisjoint(loaded)


@field_fault("wrong merge")
def test_tracks_that_sound_the_same_stay_apart(tmp_path):
    for part in (1, 2):
        write_audio(tmp_path / "parts" / f"{part}.flac", title=f"Suite, Part {part}", artist="Trio")
    with Library.open(tmp_path / "home") as library:
        library.import_path(tmp_path / "parts")
        library.analyze(workers=1)
        library.import_path(tmp_path / "parts")
        data = dataset(library)
    assert np.array_equal(*data.sounds.body)
    assert sorted(data.catalog.titles) == ["Suite, Part 1", "Suite, Part 2"]
