import json
import logging
import shlex
import ssl
import subprocess
import traceback
from urllib.parse import quote_plus, urlencode

import pytest
from fake_players import PASSWORD, TOKENS, USER, FakeSubsonic, Reply, serving, songs
from real_players import free_port, program

from tunehelm import InputError
from tunehelm.players import http

SPELLINGS = [PASSWORD, quote_plus(PASSWORD), PASSWORD.encode().hex(), "100%", TOKENS[USER]]


def leaks(text):
    return [secret for secret in SPELLINGS if secret in text]


@pytest.fixture
def subsonic():
    with serving(FakeSubsonic(songs(5))) as fake:
        yield fake


def test_connect_list_sync_and_remove(subsonic, run, home, monkeypatch):
    assert "tunehelm connect" in run("sync", code=2).stderr
    run("connect", "subsonic", f"{subsonic.url}/app/#/album", "--user", USER, stdin=f"{PASSWORD}\n")
    monkeypatch.setenv("TUNEHELM_PASSWORD", PASSWORD)
    run("connect", "subsonic", subsonic.url, "--user", "bo", "--listener", "bo")
    monkeypatch.delenv("TUNEHELM_PASSWORD")

    assert "Tracks" in run("sync").stdout
    listed = json.loads(run("connect", "--json").stdout)["connections"]
    assert [(it["name"], it["listener"], it["address"]) for it in listed] == [
        ("subsonic", "bo", subsonic.url),
        ("subsonic", "me", subsonic.url),
    ]
    run("connect", "--remove", "subsonic")
    assert len(json.loads((home / "secrets.json").read_text())) == 1
    run("forget", "--listener", "bo", "--yes")
    assert (home / "secrets.json").read_text() == "{}"


def test_a_wrong_login_saves_nothing(server, library, home):
    before = (home / "secrets.json").read_text()
    with pytest.raises(InputError, match="refused the"):
        library.connect(server.kind, server.url, user=USER, secret="wrong")
    assert (home / "secrets.json").read_text() == before
    assert library.sync().connections[0].error is None


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["subsonic", "music.invalid"], "in full"),
        (["subsonic", "http://ann:100%25@127.0.0.1"], "out of the address"),
        (["mpd", "100%@127.0.0.1"], "out of the address"),
        (["jellyfin", "http://127.0.0.1"], "--user"),
        (["spotify"], "Use one of"),
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(run, home, words, message):
    said = run("connect", *words, code=2).stderr
    assert message in said
    assert not leaks(said)
    assert not home.exists()


def test_mistakes_name_the_next_step(subsonic, run, library):
    words = ["connect", "subsonic", subsonic.url, "--user", USER]
    assert "TUNEHELM_PASSWORD" in run(*words, code=2).stderr
    assert "Music, Books" in run(*words, "--leave-out", "Films", stdin=PASSWORD, code=2).stderr
    run(*words, stdin=PASSWORD)
    assert "--listener" in run(*words[:-1], "bo", stdin=PASSWORD, code=2).stderr
    assert "tunehelm sync" in run("mix", "--to", "subsonic", code=2).stderr
    with pytest.raises(InputError, match="Cannot reach"):
        library.connect("plex", f"http://127.0.0.1:{free_port()}", secret="x")


def test_only_the_file_of_secrets_holds_one(server, library, home, caplog):
    caplog.set_level(logging.DEBUG)
    library.connect(server.kind, server.url, user=USER, secret=server.secret)
    library.sync()

    assert not leaks(caplog.text)
    assert "&s=" not in caplog.text
    assert (home / "secrets.json").stat().st_mode & 0o777 == 0o600
    others = [file for file in home.rglob("*") if file.is_file() and file.name != "secrets.json"]
    assert not any(server.secret.encode() in file.read_bytes() for file in others)


def test_an_error_that_repeats_the_password_is_shown_without_it(library):
    with serving(FakeSubsonic([], old=True)) as old:
        old.meddle = lambda it: it.get("p") and old.error(0, f"No {PASSWORD} in {it.get('p')}")
        with pytest.raises(InputError, match=r"No \*\*\* in enc:\*\*\*") as raised:
            library.connect("subsonic", old.url, user=USER, secret=PASSWORD)
    assert not leaks("".join(traceback.format_exception(raised.value)))


def test_a_secret_may_stay_in_the_environment(subsonic, library, home, monkeypatch):
    monkeypatch.setenv("MUSIC", PASSWORD)
    library.connect("subsonic", subsonic.url, user=USER, secret_variable="MUSIC")
    assert library.sync().connections[0].error is None
    assert not (home / "secrets.json").exists()
    monkeypatch.delenv("MUSIC")
    assert "not set" in library.sync().connections[0].error


def test_the_command_that_is_given_for_a_lost_secret_works(subsonic, library, home, run):
    library.connect("subsonic", subsonic.url, user="bo", secret=PASSWORD, listener="Bo B")
    (home / "secrets.json").unlink()
    command = library.sync().connections[0].error.partition("again: tunehelm")[2]
    run(*shlex.split(command), stdin=PASSWORD)
    assert [it.error for it in library.sync().connections] == [None]


def test_a_redirect_to_another_server_is_not_followed(server, subsonic, library):
    def send_on(request):
        target = f"{subsonic.url}{request.path}?{urlencode(request.params, doseq=True)}"
        return Reply(status=307, headers={"Location": target})

    server.meddle = send_on
    error = library.sync().connections[0].error
    assert f"redirects to {subsonic.url}," in error
    assert not subsonic.calls


def test_a_redirect_within_the_server_is_followed(subsonic, library):
    subsonic.meddle = lambda it: (
        it.path.startswith("/old")
        and Reply(status=301, headers={"Location": it.path.removeprefix("/old")})
    )
    library.connect("subsonic", f"{subsonic.url}/old", user=USER, secret=PASSWORD)
    assert library.sync().added()["tracks"] == 5


def test_a_rate_limit_is_waited_for_but_not_for_ever(subsonic, library, monkeypatch):
    pauses, limited = [], Reply(status=429, headers={"Retry-After": "7"})
    monkeypatch.setattr(http.time, "sleep", pauses.append)
    subsonic.meddle = lambda request: len(pauses) < 2 and limited
    library.connect("subsonic", subsonic.url, user=USER, secret=PASSWORD)
    assert pauses == [7, 7]
    subsonic.meddle = lambda request: limited
    assert "429" in library.sync().connections[0].error
    assert len(pauses) == 5


def test_one_failing_server_does_not_stop_another(subsonic, library, run):
    with serving(FakeSubsonic(songs(2))) as gone:
        library.connect("subsonic", gone.url, user=USER, secret=PASSWORD)
    said = run("connect", "subsonic", subsonic.url, "--user", USER, stdin=PASSWORD).stdout
    assert "Connected subsonic-2" in said
    assert f"apart from subsonic, at {gone.url}" in said
    assert "Cannot reach" in run("sync", code=2).stderr
    assert library.status().playable == 5


def test_a_certificate_is_verified(library, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    about = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *request.split(), *about], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(FakeSubsonic([]), tls) as fake:
        with pytest.raises(InputError, match="not trusted"):
            library.connect("subsonic", fake.url, user=USER, secret=PASSWORD)
        assert not fake.calls
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert library.connect("subsonic", fake.url, user=USER, secret=PASSWORD).name == "subsonic"


def test_an_endless_reply_is_refused(subsonic, library, monkeypatch):
    library.connect("subsonic", subsonic.url, user=USER, secret=subsonic.secret)
    monkeypatch.setattr("tunehelm.players.http.MOST_REPLY_BYTES", 2**20)
    subsonic.meddle = lambda request: Reply({"padding": " " * 2**20})
    assert "sent over 1 MiB in one reply" in library.sync().connections[0].error
