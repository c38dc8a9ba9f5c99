import random
import signal

import pytest
from stopped_jobs import jobs_in
from stopping import Trials


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    with jobs_in(tmp_path_factory.mktemp("jobs"), listens=5000, files=2) as jobs:
        yield jobs


@pytest.mark.parametrize("name", ["first import", "analysis", "training", "sync", "feedback"])
def test_a_killed_job_loses_nothing_and_can_be_finished(jobs, name, tmp_path):
    trials = Trials(jobs[name], tmp_path / "trial", tmp_path / "scratch")
    moment = random.Random(name).uniform(0.3, 0.9) * trials.seconds
    trials.reset()
    # On a busy machine the first run may have been much the slowest.
    while (ended := trials.run(signal.SIGKILL, moment)).status == 0:
        trials.reset()
        moment /= 2
    assert ended.status == -signal.SIGKILL
    trials.check(ended)


@pytest.mark.parametrize(("name", "largest_file"), [("import", 150_000), ("restore", 300_000)])
def test_a_job_that_runs_out_of_room_says_so_and_can_be_finished(
    jobs, name, largest_file, tmp_path
):
    trials = Trials(jobs[name], tmp_path / "trial", tmp_path / "scratch")
    trials.reset()
    ended = trials.run(largest_file=largest_file)
    assert "Error: " in ended.output
    trials.check(ended)
