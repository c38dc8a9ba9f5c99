import json
import re
import shutil
import sys

import pytest
from example_shell import Example
from manual import PAGES

GUIDES = ("README", "listeners", "engineers", "researchers")
# Their commands take minutes, or name music that only their own data has.
ONLY_PARSED = ("benchmarks", "scaling", "taste")
OTHERS = [
    name
    for name, page in PAGES.items()
    if page.blocks("sh", "python") and name not in GUIDES + ONLY_PARSED
]


def follow(name, folder):
    if name in GUIDES:
        shutil.rmtree(folder / "library")  # a guide starts from nothing
    example = Example(PAGES[name], folder)
    printed = example.run()
    for block in example.blocks:
        for promised in re.findall(r"(?m)^# prints: (.*)", block.content):
            assert promised in printed
    return printed


def read_json(path):
    return json.loads(path.read_bytes())


@pytest.mark.parametrize("name", ["README", *OTHERS])
def test_the_examples_run(name, folder):
    assert "Traceback" not in follow(name, folder)


def test_the_listeners_guide_ends_with_playlists_and_a_backup(folder):
    follow("listeners", folder)
    assert str(folder / "Music") in (folder / "tonight.m3u8").read_text()
    assert "\n/sdcard/Music/" in (folder / "phone.m3u8").read_text()
    assert len(list(folder.glob("tunehelm-backup-*.zip"))) == 1


def test_the_engineers_guide_chains_two_hours_and_serves_a_new_track(folder):
    printed = follow("engineers", folder)
    first, second = (read_json(folder / "trial" / f"{hour}.json") for hour in ("09", "10"))
    assert second["tracks"][0]["starts_at"] == first["ends_at"]
    assert "Next track, repeats excluded" in printed
    assert len(json.loads(printed.splitlines()[-1])["tracks"]) == 2


def test_the_researchers_guide_scores_a_new_method_and_outside_predictions(folder, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))  # `evaluate` adds the working folder
    assert "my_module:ArtistChain" in follow("researchers", folder)
    del sys.modules["my_module"]
    report = read_json(folder / "study" / "yes_small" / "reports" / "evaluation.json")
    assert len(report["results"]) == 2
