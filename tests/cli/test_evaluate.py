import json
import sys
from pathlib import Path

import pytest

QUICK = "evaluate --continuations 2"


def models(home):
    return {path: path.read_bytes() for path in (home / "models").rglob("*") if path.is_file()}


def test_it_prints_tables_writes_both_reports_and_leaves_the_models_alone(run, home):
    before = models(home)
    result = run(f"{QUICK} --method markov --method random")
    assert "Next track, repeats excluded" in result.stdout
    assert ["markov", "1.0000", "1.0000", "to", "1.0000", "1.0000", "1.0000"] in [
        line.split() for line in result.stdout.splitlines()
    ]
    report = json.loads((home / "reports" / "evaluation.json").read_text())
    assert list(report["results"]) == ["markov", "random"]
    assert "<svg" in (home / "reports" / "evaluation.html").read_text()
    assert models(home) == before


def test_options_reach_the_report(run, home):
    options = "--split position --seed 4 --runs 2 --cutoff 3 --sampled --tune 2 --popular 0.5"
    line = f"{QUICK} --method markov,knn --set knn.neighbours=7 --against knn {options}"
    report = json.loads(run(f"{line} --json -o out.html").stdout)
    assert (report["holdout"]["by"], report["plan"]["seeds"]) == ("position", [4, 5])
    assert report["plan"]["steer"]["popular"] == 0.5
    knn = report["results"]["knn"]
    assert (knn["settings"]["neighbours"], knn["trials"]) == (7, 2)
    assert list(knn["figures"]["sampled"]) == ["hr@3", "ndcg@3", "mrr@3"]
    assert list(report["results"]["markov"]["differences"]) == ["knn"]
    assert Path("out.html").exists()
    assert not (home / "reports").exists()


def test_the_output_of_next_is_scored_on_a_saved_split(run):
    assert run("evaluate --save-split split").stdout == ""
    rankings = run("next --method markov --top 30 --batch split/cases.jsonl").stdout
    Path("mine.jsonl").write_text(rankings)
    report = json.loads(run("evaluate --load-split split --predictions mine.jsonl --json").stdout)
    assert list(report["results"]) == ["mine"]
    assert report["results"]["mine"]["figures"]["repeats"]["hr@1"]["mean"] == 1


def test_a_class_in_the_current_folder_runs_only_in_evaluate(run, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("own_method.py").write_text("from tunehelm.methods.sequential_rules import Markov as Own")
    assert "No method is named" in run("mix --method own_method:Own", code=2).stderr
    assert "own_method" not in sys.modules
    assert "own_method:Own" in run(f"{QUICK} --method own_method:Own").stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--split time", "needs listens with times"),
        ("--share 0.01", "too little data"),
        ("--share 2", "share must be a number above 0 and up to 0.9"),
        ("--cutoff 0", "each a whole number of 1 or more"),
        ("--method nope", "No method is named 'nope'"),
        ("--set neighbours=5", "--set takes the form"),
        ("--method markov --set knn.neighbours=5", "Add --method knn"),
        ("--method markov --against knn", "knn is not in this evaluation"),
        ("-o report.pdf", "End it in .html or .json"),
        ("-o nowhere/report.html", "There is no folder nowhere"),
        ("--predictions missing.jsonl", "missing.jsonl cannot be read"),
        ("--load-split . --share 0.2", "already fixes"),
        ("--home empty", "is empty"),
    ],
)
def test_bad_input(run, options, message):
    assert message in run(f"evaluate {options}", code=2).stderr
