from served import ids

from tunehelm import Library


def test_a_result_chains_into_the_next_request(site):
    asked = {"length": 10, "track_separation": 90, "strict": True}
    first = site.ann.post("/v1/mix", json={"now": "2025-03-03T09:00Z", **asked})
    asked |= {"now": first.json()["ends_at"], "played": first.json()["tracks"]}
    second = site.ann.post(
        "/v1/mix", json=asked | {"pins": [{"position": 1, "track": "t0"}], "strict": False}
    )
    assert second.json()["tracks"][0]["starts_at"] == "2025-03-03T09:30:50+00:00"
    assert ids(second)[0] == "t0"
    assert not set(ids(first)) & set(ids(second)[1:])
    refusal = site.ann.post("/v1/mix", json=asked | {"quotas": ["at least 1 where year=1"]})
    assert refusal.status_code == 422
    assert "The quota [at least 1 where year=1]" in refusal.text


def test_a_withdrawn_track_leaves_the_next_mix(own_site, tmp_path):
    asked = {"seeds": ["t1"], "length": 40}
    assert "t2" in ids(own_site.bob.post("/v1/mix", json=asked))
    (tmp_path / "gone.csv").write_text("track_id,available\nt2,false\n")
    with Library.open(tmp_path / "home") as library:
        library.import_path(tmp_path / "gone.csv")
    assert "t2" not in ids(own_site.bob.post("/v1/mix", json=asked))
