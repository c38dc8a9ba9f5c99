import json

from homes import add_track


def test_a_run_in_which_every_file_fails_is_an_error(run, home, tmp_path):
    assert "No track has a file" in run("analyze").stdout
    add_track(home, "gone", path=tmp_path / "gone.flac")
    result = run("analyze --json", code=2)
    assert json.loads(result.stdout)["faults"] == {"missing": 1}
    assert "No file could be analysed" in result.stderr


def test_options_that_ray_cannot_serve_are_refused(run):
    assert "not both" in run("analyze --ray auto --workers 2", code=2).stderr
    assert "--batch" in run("mix --ray auto", code=2).stderr
