import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from served import make_home, serving

# Of each operation. Raise it for a longer search.
EXAMPLES = int(os.environ.get("TUNEHELM_FUZZ_EXAMPLES", "6"))


@pytest.mark.parametrize(
    ("route", "body", "field", "cause"),
    [
        ("mix", '{"length": 1001}', "length", "from 1 to 1000"),
        ("mix", '{"length": 1e400}', "length", "from 1 to 1000"),
        ("mix", '{"minutes": 5000}', "minutes", "up to 4320"),
        ("mix", '{"steer": {"popular": NaN}}', "steer.popular", "from -1 to 1"),
        ("mix", '{"lenght": 3}', "lenght", "Did you mean length?"),
        ("mix", '{"seeds": ["t1", "\\ud800"]}', "seeds.1", "surrogate"),
        ("mix", '{"listener": "a\\u0000"}', "listener", "NUL"),
        ("mix", '{"steer": {"\\udfff": 1}}', "steer", "surrogate"),
        ("mix", '{"seeds": ' + "[" * 99 + "]" * 99 + "}", "seeds", "nested"),
        ("mix", "[" * 99_999, None, "not JSON"),
        ("mix", '{"seed": ' + "9" * 9999 + "}", None, "not JSON"),
        ("mix", b"\xff{", None, "not JSON"),
        ("mix", "[]", None, "JSON object"),
        ("mix", "", None, "missing"),
        ("mix", '{"seeds": ["sogn 12 artist"]}', None, "Did you mean"),
        ("next", '{"top": 1001}', "top", "from 1 to 1000"),
        ("radio?upcoming=99", "{}", "upcoming", "less than or equal to 20"),
        ("feedback", '{"track_id": "t1"}', "outcome", "is missing"),
        ("feedback?listener=%00", "{}", "listener", "NUL"),
        ("listens", '{"listens": [{"track_id": "t1", "time": 1e30}]}', "listens.0.time", "a date"),
        ("listens", '{"listens": [{"time": 1e9}]}', "listens.0", "Give a track_id"),
        ("tracks", '{"tracks": [{"track_id": 1, "year": -1}]}', "tracks.0.year", "from 0 to"),
        ("playlists", '{"name": "x", "tracks": ["t1", "no"]}', None, "'no'"),
        ("jobs", '{"kind": "dance"}', "kind", "one of train, analyze"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_request_is_told_its_field_and_cause(site, route, body, field, cause):
    reply = site.owner.post(f"/v1/{route}", content=body)
    assert reply.status_code in (400, 422)
    assert reply.json()["field"] == field
    assert cause in reply.json()["detail"]


def test_a_large_body_is_refused_with_or_without_a_stated_length(site):
    blank = b" " * 2**16
    for content in (blank * 17, (blank for _ in range(17))):
        reply = site.ann.post("/v1/mix", content=content)
        assert (reply.status_code, "1 MiB" in reply.json()["detail"]) == (413, True)
    assert site.ann.post("/v1/mix", content=blank * 15 + b"{}").status_code == 200


def test_a_form_is_told_to_be_json(site):
    reply = site.ann.post("/v1/mix", data={"length": "3"})
    assert (reply.status_code, "application/json" in reply.json()["detail"]) == (415, True)


def test_a_null_means_not_given(site):
    reply = site.ann.post("/v1/mix", json={"seeds": None, "steer": {"smooth": None}, "length": 2})
    assert len(reply.json()["tracks"]) == 2


def made_real(case, real):
    """With names that exist in place of some random ones, so that it gets past the look-ups."""
    for fields in (case.body, case.query):
        if isinstance(fields, dict):
            fields |= {name: real[name] for name in fields.keys() & real.keys()}
    if case.path_parameters:
        case.path_parameters["id"] = real.get(case.path.split("/")[2], "x")
    return case


def test_schemathesis_finds_no_server_error(tmp_path):
    with serving(make_home(tmp_path)) as site:
        schema = schemathesis.openapi.from_dict(site.owner.get("/v1/openapi.json").json())
        headers = {"Authorization": site.service.headers["Authorization"]}
        radio = site.service.post("/v1/radio", json={}).json()
        playlist = site.service.post("/v1/playlists", json={"name": "x", "tracks": ["t1"]}).json()
        real = {"radio": radio["id"], "playlists": playlist["id"], "id": "t1", "seeds": ["t1"]}
        real |= {"track_id": radio["current"]["id"], "method": "markov", "listener": "me"}
        operations = [found.ok() for found in schema.get_all_operations()]
        assert len(operations) > 30
        for operation in sorted(operations, key=lambda it: it.method.upper() == "DELETE"):
            fuzz(operation, real, base_url=site.url, headers=headers, timeout=120)


def fuzz(operation, real, **connection):
    cases = st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in GenerationMode))

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.booleans())
    def answers(case, use_real):
        case = made_real(case, real) if use_real else case
        if isinstance(case.query, dict):
            case.query.pop("wait", None)
        case.call_and_validate(checks=[not_a_server_error], **connection)

    answers()
