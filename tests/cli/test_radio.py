import json
import os
import subprocess
import sys
from queue import SimpleQueue
from types import SimpleNamespace

import pytest
from homes import add_track

from tunehelm import Library
from tunehelm.cli import radio_input

# Stands in for mpv: it fails, ends or plays on, as the file says.
PLAYER = """#!/bin/sh
for file; do :; done
read -r action < "$file"
$action
"""


def test_lines_drive_a_radio_that_can_be_resumed(run):
    lines = "skip 20\nlike\nnonsense\nskip soon\npopular 0.5\nupcoming\nfinish\nquit\nskip\n"
    result = run("radio t0 --method markov --json", stdin=lines)
    first, second, queue, third = map(json.loads, result.stdout.splitlines())
    assert len({first["id"], second["id"], third["id"]}) == 3
    assert queue["upcoming"][0] == third
    assert "'nonsense' is no command" in result.stderr
    assert "'soon' is no number" in result.stderr
    status = json.loads(run("status --json").stdout)
    assert (status["plays"], status["skips"]) == (1, 1)
    run("radio --resume last --recent 1")
    (listed,) = json.loads(run("radio --list --json").stdout)
    assert listed["id"] in result.stderr
    with Library.open() as library:
        steer = library.resume_radio(listed["id"]).state().steer
    assert (steer.popular, steer.recent) == (0.5, 1)


def test_resuming_needs_a_radio_and_takes_no_seeds(run):
    assert "no radio to go on with" in run("radio --resume last", code=2).stderr
    assert "keeps its seeds" in run("radio t1 --resume last", code=2).stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_at_a_terminal_files_play_and_keys_act_at_once(home, tmp_path):
    player = tmp_path / "mpv"
    player.write_text(PLAYER)
    player.chmod(0o755)
    for year, (name, action) in enumerate(
        {"long": "exec sleep 60", "fine": "true", "broken": "false"}.items(), 2000
    ):
        (tmp_path / name).write_text(action + "\n")
        add_track(home, name, name, path=str(tmp_path / name), year=year)
    keyboard, terminal = os.openpty()
    command = "radio --method markov --json --recent 1 --taste 0"
    with subprocess.Popen(
        [sys.executable, "-m", "tunehelm", *command.split()],
        stdin=terminal,
        stdout=subprocess.PIPE,
        env=os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"},
    ) as process:
        shown = [json.loads(process.stdout.readline())["id"] for _ in range(3)]
        os.write(keyboard, b"s")
        shown += [json.loads(process.stdout.readline())["id"] for _ in range(2)]
        os.write(keyboard, b"q")
    os.close(keyboard)
    os.close(terminal)
    assert (shown, process.returncode) == (["broken", "fine", "long", "fine", "long"], 0)
    with Library.open(home) as library:
        assert (library.status().plays, library.status().skips) == (2, 1)


def test_on_windows_keys_come_from_the_console_and_an_arrow_is_no_command(monkeypatch):
    typed, sent = iter("s\xe0Pl\x03"), SimpleQueue()  # the down arrow ends in a P
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(getwch=lambda: next(typed, "")))
    monkeypatch.setattr(radio_input, "sys", SimpleNamespace(platform="win32"))
    with radio_input.keys_to(sent.put):
        assert [sent.get(timeout=60) for _ in range(3)] == ["skip", "like", "quit"]
