import json
from html.parser import HTMLParser

import pytest
from toys import DAY, dataset, ring, track

from tunehelm.errors import InputError
from tunehelm.evaluation import (
    Entrant,
    Plan,
    Predictions,
    Report,
    Split,
    evaluate,
    load_split,
    save_split,
    write_report,
)

IDS = ["007", "NA", "é", "\udcff", "=1+1"]


def library(ids):
    sessions = [("ana", day * DAY + 0.25, IDS[day % 2 :]) for day in range(20)]
    playlists = [IDS[::-1], IDS[1:4]] * 10
    return dataset(
        [track(id, "Someone") for id in ids], playlists, sessions=sessions, plays={"ben": {"NA": 3}}
    )


def by_id(split):
    train, ids = split.train, split.data.catalog.ids
    return {
        "holdout": split.holdout,
        "train": [[ids[row] for row in rows] for rows in train.sequences.tracks],
        "times": str(train.sequences.times.tolist()),
        "plays": {ids[row]: count for row, count in enumerate(train.occurrences) if count},
        "cases": [([ids[row] for row in c.history], c.listener) for c in split.contexts(None)],
        "targets": [ids[row] for row in split.targets],
    }


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def predictions(path, rankings):
    path.write_text("".join(json.dumps({"tracks": tracks}) + "\n" for tracks in rankings))
    return Predictions(path)


@pytest.mark.parametrize("by", ["playlist", "position", "time"])
def test_a_split_reloads_after_the_rows_have_moved(by, tmp_path):
    split = Split.of(library(IDS), by=by, share=0.3, cases=12)
    save_split(split, tmp_path)
    assert by_id(load_split(tmp_path, library(["new", *IDS[::-1]]))) == by_id(split)


def test_a_split_that_cannot_be_saved_or_loaded(tmp_path):
    split = Split.of(library(IDS), share=0.3)
    with pytest.raises(InputError, match=r"has no split\.json"):
        load_split(tmp_path, split.data)
    save_split(split, tmp_path)
    with pytest.raises(InputError, match="is not empty"):
        save_split(split, tmp_path)
    with pytest.raises(InputError, match="which this library lacks"):
        load_split(tmp_path, ring())
    (tmp_path / "test.jsonl").write_text('{"tracks": [], "cases": [4]}\n')
    with pytest.raises(InputError, match=r"Line 1 of .*test\.jsonl"):
        load_split(tmp_path, split.data)
    (tmp_path / "test.jsonl").write_text('{"tracks": [], "cases": []}\n')
    with pytest.raises(InputError, match="incomplete"):
        load_split(tmp_path, split.data)


def test_an_outside_tool_learns_from_the_saved_files_and_is_scored(tmp_path):
    save_split(Split.of(ring()), tmp_path)
    follower = {}
    for line in lines(tmp_path / "train.jsonl"):
        follower |= zip(line["tracks"], line["tracks"][1:], strict=False)
    lasts = [case["seeds"][-1] for case in lines(tmp_path / "cases.jsonl")]
    rankings = [[last, last, "stranger", {"id": follower[last]}] for last in lasts]
    outside = predictions(tmp_path / "mine.jsonl", rankings)
    report = evaluate(load_split(tmp_path, ring()), ["markov", outside], Plan(continuations=2))
    result = report.results["mine"]
    assert result.figures["repeats"]["mrr@10"].mean == 0.5
    assert result.figures["no_repeats"]["mrr@10"].mean == 1
    assert result.differences["markov"]["repeats"]["mrr@10"].mean == -0.5
    assert any("'stranger'" in note for note in report.notes)
    assert any("42 rankings have fewer than 20" in note for note in report.notes)


@pytest.mark.parametrize(
    ("rankings", "message"),
    [([["t1"]], "1 rankings and the split has 42 cases"), ([["t1"], "t2"], "Line 2 of")],
)
def test_bad_predictions_are_refused(rankings, message, tmp_path):
    with pytest.raises(InputError, match=message):
        evaluate(Split.of(ring()), [predictions(tmp_path / "p.jsonl", rankings)])


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


def test_the_reports_hold_the_figures_and_names_stay_text(tmp_path):
    name = '<img src=x onerror="alert(1)">'
    entrants = [Entrant("markov", label=name), "random"]
    report = evaluate(Split.of(ring()), entrants, Plan(sampled=True))
    for file in ("report.html", "report.json"):
        write_report(report, tmp_path / file)
    assert Report.model_validate_json((tmp_path / "report.json").read_text()) == report
    page = Page(tmp_path / "report.html")
    assert name in page.text
    assert "100 sampled negatives" in page.text
    assert f"{report.results['random'].figures['repeats']['ndcg@10'].mean:.4f}" in page.text
    assert "circle" in page.tags
    assert not {"img", "script", "link"} & set(page.tags)
    assert not {"src", "href"} & page.attributes


def test_a_report_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = evaluate(Split.of(ring()), ["random"], Plan(continuations=0))
    write_report(report, "~old.json")
    assert Report.model_validate_json((tmp_path / "~old.json").read_text()) == report
