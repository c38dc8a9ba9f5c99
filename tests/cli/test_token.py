import json

from tunehelm import Library


def found(home, secret):
    with Library.open(home) as library:
        token = library.tokens.find(secret)
    return token and (token.name, token.role)


def test_a_token_is_printed_alone_and_never_listed(run, home):
    lines = {"ann": "listener", "me": "owner", "backend --service": "service"}
    for line, role in lines.items():
        secret = run(f"token {line}").stdout.removesuffix("\n")
        assert found(home, secret) == (line.split()[0], role)
        assert secret not in run("token --list").output
    listed = json.loads(run("token --list --json").stdout)["tokens"]
    assert [token["name"] for token in listed] == ["ann", "backend", "me"]


def test_a_name_revokes_all_its_tokens_and_no_others(run, home):
    url, _, link = run("token ann --link").stdout.strip().partition("#token=")
    ann, bob = run("token Ann").stdout.strip(), run("token bob").stdout.strip()
    assert (url, found(home, ann)) == ("http://127.0.0.1:8765/", ("ann", "listener"))
    assert "Revoked 2 tokens" in run("token --revoke ann").stdout
    assert [found(home, it) for it in (link, ann, bob)] == [None, None, ("bob", "listener")]


def test_mistakes_are_named(run):
    assert "Give one of" in run("token", code=2).stderr
    assert "cannot name a listener" in run("token ' '", code=2).stderr
    assert "No token has" in run("token --revoke nobody", code=2).stderr
    assert "not a folder" in run("serve --music nowhere", code=2).stderr


def test_a_listener_who_has_only_a_token_is_suggested(run):
    run("token ann")
    assert "Use one of: ann." in run("mix --listener anne --method markov", code=2).stderr
