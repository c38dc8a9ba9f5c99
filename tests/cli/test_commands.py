import json
import re
import shlex
from importlib.metadata import version

import pytest
import typer
from homes import RING, add_track, ring_playlists, ring_tracks, write_table

from tunehelm import Library, Mix, MixRequest, Steer
from tunehelm.cli.app import app
from tunehelm.mixing.presets import PRESETS

COMMANDS = typer.main.get_command(app).commands


def ids(output):
    return [track["id"] for track in json.loads(output)["tracks"]]


@pytest.fixture
def requests(monkeypatch):
    """The requests that reach the library."""
    seen = []
    monkeypatch.setattr(Library, "answer", lambda _, asked: seen.append(asked) or Mix(tracks=[]))
    return seen


def test_three_commands_from_tables_to_a_mix(run, tmp_path):
    write_table(tmp_path / "tracks.csv", ring_tracks())
    unknown = {"playlist_id": "p0", "track_id": "unknown"}
    write_table(tmp_path / "playlists.csv", [*ring_playlists(), unknown])
    summary = run("--home new import tracks.csv playlists.csv").stdout
    assert re.search(rf"Tracks +{RING} +0 +0\n", summary)
    assert "Placeholders: 1 " in summary
    assert f"on {RING} tracks" in run("--home new train --method markov").stdout
    lines = run("--home new mix t1 --length 2 --method markov --seed 0").stdout.splitlines()
    assert lines[0].split()[:5] == ["#", "Title", "Artist", "Year", "Time"]
    assert lines[1].startswith("1  Song 2  Artist 2  1992  3:05")
    assert len(lines) == 3


def test_import_takes_a_listener_and_columns_and_prints_json(run, home, tmp_path):
    write_table(tmp_path / "log.csv", [{"Ref": "t1", "time": "2024-05-01T10:00:00Z"}])
    line = "import log.csv --listener ana --column track_id=Ref --json"
    first, second = (json.loads(run(line).stdout)["files"][0]["counts"] for _ in range(2))
    assert (first["listens"]["added"], second["listens"]["known"]) == (1, 1)
    assert list(Library.open(home).train("popular").method.data.listeners) == ["ana"]


def test_status(run):
    status = json.loads(run("status --json").stdout)
    counts = {"tracks": RING, "playable": 0, "analyzed": 0, "plays": 0, "skips": 0}
    assert status.items() >= (counts | {"playlists": RING}).items()
    assert re.search(rf"Tracks +{RING}\n.*Model: markov", run("status").stdout, re.DOTALL)


def test_the_last_home_that_is_named_wins(run, tmp_path):
    def home_of(line):
        return json.loads(run(f"{line} --json").stdout)["home"]

    assert home_of("status") == str(tmp_path / "home")
    assert home_of("--home a status") == str(tmp_path / "a")
    assert home_of("--home a status --home b") == str(tmp_path / "b")


def test_next_ranks_best_first(run):
    ranked = ids(run("next t1 t7 --top 3 --method markov --json").stdout)
    assert (ranked[0], len(ranked)) == ("t8", 3)


def test_every_field_of_a_request_has_an_option(run, requests):
    run(
        "mix t1 007 --length 3 --listener ana --method knn --seed 0 --now 2024-05-01T10:00 "
        "--preset flow --taste 0.9 --smooth 0 --popular -0.5 --recent=-1 --familiar 1 "
        "--artist A --artist B --exclude-artist C --genre D --exclude-genre E --min-year 1990 "
        "--max-year 1999 --min-seconds 60 --max-seconds 600 --where tempo>=120 --rested-days 7 "
        "--artist-gap 0 --album-gap 9 --main-versions --long 1 --same-artist 1 --same-label -1"
    )
    run("mix --minutes 45 --toward t9 --curve peak --exclude-track t2 --include long")
    run(
        "mix --played t1 --track-separation 240 --artist-separation 60 --album-separation 90 "
        "--quota 'at least 2 an hour where year>=2000' --pin 1=t2 --strict"
    )
    everything, timed, _ = requests
    given = {name for request in requests for name in request.model_fields_set}
    assert given == set(MixRequest.model_fields) - {"player"}  # --to is tested with the players
    assert everything.steer == Steer(
        taste=0.9,
        smooth=0,
        popular=-0.5,
        recent=-1,
        familiar=1,
        long=1,
        same_artist=1,
        same_label=-1,
    )
    assert (everything.seeds, everything.artists) == (["t1", "007"], ["A", "B"])
    assert (everything.seed, everything.artist_gap, timed.minutes) == (0, 0, 45)


def test_only_the_sliders_that_were_given_are_set(run, requests):
    run("mix --preset discover --popular 0")
    assert requests[0].steer.model_fields_set == {"popular"}


def test_notes_go_to_stderr_beside_a_table_and_inside_json(run):
    table = run("mix t1 --length 99 --method markov")
    [note] = json.loads(run("mix t1 --length 99 --method markov --json").stdout)["notes"]
    assert note in table.stderr
    assert note not in table.stdout


def test_a_batch_keeps_its_order_around_bad_lines(run):
    lines = '{"seeds": ["t5"]}\nnonsense\n\n{"seeds": ["zzzz"]}\n{"seeds": ["t9"], "top": 2}'
    result = run("next --batch - --top 1 --method markov", stdin=lines)
    first, broken, unknown, last = result.stdout.splitlines()
    assert (ids(first), ids(last)[0], len(ids(last))) == (["t6"], "t10", 2)
    assert "not JSON" in json.loads(broken)["error"]
    assert "zzzz" in json.loads(unknown)["error"]
    assert "2 of 4 requests failed" in result.stderr


def test_a_batch_from_a_file_gives_what_single_commands_give(run, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"seeds": ["t5"], "steer": {"popular": 1}, "seed": 1}\n')
    single = run("mix t5 --popular 1 --seed 1 --method markov --json").stdout
    assert run("mix --batch in.jsonl --method markov").stdout == single


def test_output_writes_the_mix(run, home, tmp_path):
    add_track(home, "owned", path="/music/owned.flac")
    assert run("mix t1 --method markov -o tonight.m3u8").stdout == ""
    assert (tmp_path / "tonight.m3u8").read_text().splitlines()[-1] == "/music/owned.flac"


def test_titles_are_shown_as_text(run, home):
    add_track(home, "odd", "[red]x[/] \x1b[2J\u202e:fire:")
    shown = run("next t1 --top 99 --method markov").stdout
    assert r"[red]x[/] \x1b[2J\u202e:fire:" in shown


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mix --popular 2", "popular must be a number from -1 to 1, not 2"),
        ("mix --smooth -0.1", "smooth must be a number from 0 to 1, not -0.1"),
        ("mix --length many", "--length"),
        ("mix --length 3 --minutes 9", "not both"),
        ("mix --preset jolly", "deep-cuts"),
        ("mix zzzz --method markov", "zzzz"),
        ("mix --batch - --method best", "markov"),
        ("mix -o mix.doc", ".xspf"),
        ("mix -o mix.m3u8 --method markov", "no path"),
        ("mix -o nowhere/mix.csv", "no folder nowhere"),
        ("mix --batch missing.jsonl", "no file missing.jsonl"),
        ("mix --batch - -o mix.csv", "takes no -o"),
        ("next --top 0", "top must be a whole number of 1 or more, not 0"),
        ("train --seed -1", "seed must be a whole number from 0"),
        ("import ~missing.csv", "~missing.csv"),
        ("import missing.csv --column title", "ROLE=HEADER"),
        ("mix --home empty", "tunehelm import"),
        ("next --home empty --batch -", "tunehelm import"),
        ("train --home empty", "tunehelm import"),
        ("status --home home/store.sqlite", "is a file"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_changes_nothing(run, tmp_path, line, cause):
    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = files()
    result = run(line, code=2, stdin="{}")
    assert cause in result.stderr
    assert result.stdout == ""
    assert files() == before


def test_help_and_version(run):
    assert all(name in run("mix --help").stdout for name in PRESETS)
    assert run("--version").stdout == f"tunehelm {version('tunehelm')}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_in_help_parse(name):
    examples = COMMANDS[name].epilog.partition("Examples:\n")[2].splitlines()
    assert examples
    for example in examples:
        program, command, *arguments = shlex.split(example.partition(" > ")[0])
        assert (program, command) == ("tunehelm", name)
        COMMANDS[name].make_context(name, arguments)


def test_a_role_with_no_header_is_taken_away(run, tmp_path):
    write_table(tmp_path / "t.csv", [{"id": "t1", "title": "A", "artist": "B", "file": "C"}])
    run("--home new import t.csv --column path=")
    status = json.loads(run("--home new status --json").stdout)
    assert (status["tracks"], status["playable"]) == (1, 0)
