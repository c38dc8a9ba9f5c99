import re
from datetime import timedelta

import pytest
from fastapi.routing import iter_route_contexts
from served import serving

from tunehelm.errors import InputError
from tunehelm.web.address import Address
from tunehelm.web.rates import BURST_SECONDS, Rates


def routes_of(site):
    return [
        (method, re.sub(r"{\w+}", "x", route.path))
        for route in iter_route_contexts(site.server.answering.config.app.routes)
        for method in route.methods or ()
    ]


def signed_in(site, secret):
    browser = site.client()
    reply = browser.post("/v1/signin", headers={"Authorization": f"Bearer {secret}"})
    assert reply.status_code == 200
    return browser, reply.headers["set-cookie"].lower()


def test_only_health_and_the_page_answer_without_a_token(site):
    routes = routes_of(site)
    assert {("POST", "/v1/mix"), ("GET", "/v1/openapi.json"), ("GET", "/v1/audio")} < set(routes)
    for client in (site.nobody, site.client("th_wrong")):
        answered = {it for it in routes if client.request(*it, content="{").status_code != 401}
        # ListenBrainz's clients are told of a wrong token inside a 200.
        assert answered - {("GET", "/1/validate-token")} == {("GET", "/"), ("GET", "/v1/health")}


def test_the_page_is_served_under_a_strict_policy(site):
    reply = site.nobody.get("/")
    policy = reply.headers["content-security-policy"]
    assert reply.status_code == 200
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} < set(
        policy.split("; ")
    )
    assert "unsafe" not in policy
    script = re.search(r'src="([^"]+\.js)"', reply.text)[1]
    assert site.nobody.get(f"/{script}").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize(
    "path", ["%2e%2e/app.py", "..%2fgate.py", "%2e%2e/v1/me", "%00", "x" * 999]
)
def test_the_open_folder_leads_nowhere_else(site, path):
    assert site.nobody.get(f"/static/{path}").status_code == 404


def test_a_token_is_stored_as_a_digest_and_can_be_revoked(site):
    token = site.library.create_token("cy")
    client = site.client(token.secret)
    assert client.get("/v1/me").json() == {"listener": "cy", "role": "listener"}
    assert token.secret not in repr(token)
    for file in site.library.home.glob("store.sqlite*"):
        assert token.secret.encode() not in file.read_bytes()
    assert site.library.tokens.revoke(token.id) == 1
    assert client.get("/v1/me").status_code == 401


def test_a_scrobbler_may_call_its_scheme_token(site):
    headers = {"Authorization": f"Token {site.library.create_token('bob').secret}"}
    assert site.nobody.get("/v1/me", headers=headers).json()["listener"] == "bob"


def test_a_link_becomes_a_cookie_that_goes_when_the_link_is_revoked(site):
    link = site.library.tokens.create_link("bob")
    browser, cookie = signed_in(site, link.secret)
    assert "httponly" in cookie
    assert "samesite=strict" in cookie
    assert link.secret.lower() not in cookie
    assert browser.get("/v1/audio?id=t1").status_code == 200
    site.library.tokens.revoke(link.id)
    assert browser.get("/v1/audio?id=t1").status_code == 401


def test_an_old_link_opens_nothing(site):
    link = site.library.tokens.create_link("bob", timedelta(seconds=-1))
    assert site.client(link.secret).post("/v1/signin").status_code == 401


def test_signing_out_revokes_the_cookie(site):
    browser, _ = signed_in(site, site.server.link().partition("#token=")[2])
    (secret,) = browser.cookies.values()
    assert browser.get("/v1/me").json()["role"] == "owner"
    assert browser.post("/v1/signout", headers={"Origin": site.url}).status_code == 204
    assert not browser.cookies
    assert site.client(secret).get("/v1/me").status_code == 401


def test_the_cookie_works_only_from_the_page(site):
    browser, _ = signed_in(site, site.library.create_token("bob").secret)

    def mix(**headers):
        return browser.post("/v1/mix", json={}, headers=headers).status_code

    assert mix(Origin=site.url) == 200
    assert [mix(), mix(Origin="null"), mix(Origin="http://127.0.0.1:1")] == [403] * 3
    for place, status in [("same-origin", 200), ("same-site", 403), ("cross-site", 403)]:
        reply = browser.get("/v1/audio?id=t1", headers={"Sec-Fetch-Site": place})
        assert reply.status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "rebound.example"}, 400),
        ({"Host": "localhost.rebound.example"}, 400),
        ({"Host": "["}, 400),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://["}, 403),
    ],
)
def test_host_and_origin_are_checked_even_with_a_token(site, headers, status):
    assert site.owner.get("/v1/me", headers=headers).status_code == status


def test_a_proxy_may_keep_or_drop_the_sub_path_and_the_host(site):
    with serving(site.library.home, public_url="https://example.org/music") as behind:
        assert behind.server.link().startswith("https://example.org/music/#token=")
        assert behind.nobody.get("/music").headers["location"] == "/music/"
        for prefix, host in [("/music", "example.org"), ("", "127.0.0.1")]:
            headers = {"Host": host, "Origin": "https://example.org"}
            assert behind.nobody.get(f"{prefix}/static/index.html").status_code == 200
            assert behind.nobody.get(f"{prefix}/v1/me").status_code == 401
            reply = behind.owner.post(f"{prefix}/v1/signin", headers=headers)
            assert "Secure" in reply.headers["set-cookie"]
        assert behind.owner.get("/v1/openapi.json").json()["servers"] == [{"url": "/music"}]


@pytest.mark.parametrize(
    ("given", "listens_on"),
    [
        ((None, None, None), ("127.0.0.1", 8765)),
        ((None, None, "https://example.org/music"), ("127.0.0.1", 8765)),
        ((None, None, "http://example.org:8080/music"), ("127.0.0.1", 8765)),
        ((None, 9000, "http://nas.example:8080"), ("127.0.0.1", 9000)),
        ((None, None, "http://localhost:9000"), ("127.0.0.1", 9000)),
        ((None, None, "http://nas.example:9000"), ("0.0.0.0", 9000)),
        (("127.0.0.1", None, "http://nas.example:9000"), ("127.0.0.1", 9000)),
    ],
)
def test_only_a_url_with_the_servers_own_port_leaves_loopback(given, listens_on):
    address = Address.of(*given)
    assert (address.host, address.port) == listens_on


@pytest.mark.parametrize("url", ["nas:8765", "ftp://nas", "http://nas:port", "http://nas/?a"])
def test_a_wrong_public_url_is_refused(url):
    with pytest.raises(InputError, match="such as http://"):
        Address.of(None, None, url)


def test_a_caller_gets_a_burst_and_then_the_rate():
    now = [0.0]
    rates = Rates(4, lambda: now[0])
    assert sum(rates.allows("ann") for _ in range(100)) == 4 * BURST_SECONDS
    now[0] += 2
    assert sum(rates.allows("ann") for _ in range(100)) == 8


def test_one_caller_over_the_rate_slows_no_other(site):
    with serving(site.library.home, rate_limit=1 / BURST_SECONDS) as slow:
        first, second = slow.ann.get("/v1/me"), slow.ann.get("/v1/me")
        assert (first.status_code, second.status_code) == (200, 429)
        assert second.headers["retry-after"]
        assert slow.bob.get("/v1/me").status_code == 200


def test_metrics_label_routes_and_not_paths(site):
    site.ann.get("/v1/playlists/a-private-id")
    site.ann.get("/v1/a-private-id")
    text = site.owner.get("/v1/metrics").text
    assert 'tunehelm_requests_total{method="GET",route="/v1/playlists/{id}",status="404"}' in text
    assert "a-private-id" not in text
