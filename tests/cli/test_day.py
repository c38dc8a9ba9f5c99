import json
from pathlib import Path

from databases import OwnDatabase

RULES = "--method markov --minutes 31 --track-separation 60 --strict --json"


def test_results_chain_through_their_files(run):
    Path("first.json").write_text(run(f"mix t5 --seed 1 --now 2025-03-03T09:00Z {RULES}").stdout)
    rules = f'{RULES} --quota "exactly 1 where year>=2010" --played t0@2025-03-03T08:50Z'
    second = json.loads(run(f"mix --after first.json {rules}").stdout)
    first = json.loads(Path("first.json").read_text())
    assert first["ends_at"] == second["tracks"][0]["starts_at"] == "2025-03-03T09:30:50+00:00"
    assert len({track["id"] for track in first["tracks"] + second["tracks"]}) == 20
    assert sum(track["year"] >= 2010 for track in second["tracks"]) == 1


def test_a_table_shows_starts_and_pins(run):
    lines = run("mix --method markov --now 2025-03-03T09:00 --length 2 --pin 2=t7").stdout
    assert lines.splitlines()[2].split()[:4] == ["2", "09:03:05", "Song", "7"]


def test_refusals_exit_2_with_their_cause(run):
    assert "has 30 of 31" in run("mix --method markov --length 31 --strict", code=2).stderr
    assert "POSITION=TRACK" in run("mix --pin t7", code=2).stderr
    assert "Check the path" in run("mix --after none.json", code=2).stderr
    assert "--query" in run("import --database sqlite:///own.db", code=2).stderr


def test_import_reads_a_query(run):
    OwnDatabase("sqlite:///own.db").run("CREATE TABLE gone AS SELECT 't3' AS track_id, 7 AS n")
    query = "SELECT *, 0 AS available FROM gone"
    assert (
        "from n 7" in run(f'import --database sqlite:///own.db --query "{query}" --mark n').stdout
    )
    assert json.loads(run("status --json").stdout)["unavailable"] == 1
