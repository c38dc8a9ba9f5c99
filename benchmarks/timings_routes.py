"""The HTTP routes' rows of `timings.py`, from one client. CPU and memory are the server's."""

import json
import subprocess
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from itertools import count
from typing import Any
from urllib.parse import quote, urlsplit
from uuid import uuid4

from costs import COMMAND, warm
from timings_bench import Bench, Rows

from tunehelm import Library

PATIENCE_SECONDS = 0.25
# A route's name, and what gives the values for its path, and its body.
Routes = dict[str, Callable[[], tuple[dict[str, str], object]]]


def routes(bench: Bench) -> Rows:
    with Library.open(bench.home) as library:
        secret = library.create_token().secret
    command = [COMMAND, "serve", "--home", bench.home, "--port", "0", "--method", bench.method]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            connection = HTTPConnection("127.0.0.1", urlsplit(server.stdout.readline()).port)
            send = partial(_send, connection, secret)
            # Intake is last, since it sets the server to bringing its model up to date.
            for group in (_queries, _radio, _kept, _intake):
                for route, given in group(bench, send).items():
                    cost = warm(partial(send, route), server.pid, PATIENCE_SECONDS, given)
                    yield f"`{route.partition('?')[0]}`", cost
        finally:
            server.terminate()


def _send(connection: HTTPConnection, secret: str, route: str, values: dict, body: object) -> Any:
    method, path = route.format(**values).split()
    headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
    connection.request(method, path, None if body is None else json.dumps(body).encode(), headers)
    reply = connection.getresponse()
    content = reply.read()
    if reply.status >= 300:
        raise RuntimeError(f"{method} {path} got {reply.status}: {content!r}")
    return (
        json.loads(content) if "json" in reply.getheader("Content-Type", "") and content else None
    )


def _plain(*names: str) -> Routes:
    return dict.fromkeys(names, lambda: ({}, None))


def _queries(bench: Bench, send: Callable) -> Routes:
    return {
        **_plain("GET /v1/health", "GET /v1/me", "GET /v1/presets", "GET /v1/metrics"),
        **_plain("GET /v1/status", "GET /v1/jobs", "POST /v1/signin", "POST /v1/signout"),
        **_plain("GET /1/validate-token", "GET /1/user/me/playing-now"),
        "GET /v1/search?q={q}": lambda: ({"q": quote(bench.words()[:12])}, None),
        "GET /v1/cover?id={id}": lambda: ({"id": bench.ids(1)[0]}, None),
        "POST /v1/mix": lambda: ({}, {"seeds": bench.ids()}),
        "POST /v1/next": lambda: ({}, {"seeds": bench.ids()}),
        "POST /v1/similar": lambda: ({}, {"seeds": bench.ids(1)}),
        "POST /v1/reorder": lambda: ({}, {"tracks": bench.ids(50)}),
        "GET /v1/daily?listener={name}": lambda: ({"name": bench.listener()}, None),
    }


def _radio(bench: Bench, send: Callable) -> Routes:
    def start() -> dict[str, str]:
        return {"id": send("POST /v1/radio", {}, {"seeds": bench.ids(1)})["id"]}

    def skip() -> tuple[dict[str, str], object]:
        playing = send("GET /v1/radio/{id}", radio, None)["current"]["id"]
        return radio, {"track_id": playing, "outcome": "skip", "advance": True}

    radio = start()
    return {
        "GET /v1/radio/{id}": lambda: (radio, None),
        "POST /v1/radio/{id}/next": lambda: (radio, None),
        "POST /v1/radio/{id}/feedback": skip,
        "PATCH /v1/radio/{id}": lambda: (radio, {"steer": {"popular": 0.5}}),
        "POST /v1/radio": lambda: ({}, {"seeds": bench.ids(1)}),
        **_plain("GET /v1/radio"),
        "DELETE /v1/radio/{id}": lambda: (start(), None),
    }


def _kept(bench: Bench, send: Callable) -> Routes:
    def playlist() -> dict[str, object]:
        return {"name": "Timed", "tracks": bench.ids(50)}

    def save() -> dict[str, str]:
        return {"id": send("POST /v1/playlists", {}, playlist())["id"]}

    def plan() -> dict[str, object]:
        return {"name": uuid4().hex, "folder": str(bench.folder), "request": {"seeds": bench.ids()}}

    def ban() -> dict[str, str]:
        return send("POST /v1/bans?listener=u3", {}, {"kind": "track", "name": bench.ids(1)[0]})

    saved = save()
    return {
        "POST /v1/playlists": lambda: ({}, playlist()),
        **_plain("GET /v1/playlists", "GET /v1/saved", "GET /v1/bans"),
        "GET /v1/playlists/{id}": lambda: (saved, None),
        "PUT /v1/playlists/{id}": lambda: (saved, playlist()),
        "GET /v1/playlists/{id}/download?format=xspf": lambda: (saved, None),
        "DELETE /v1/playlists/{id}": lambda: (save(), None),
        "POST /v1/export": lambda: ({}, playlist() | {"format": "xspf"}),
        "POST /v1/bans?listener=u4": lambda: ({}, {"kind": "track", "name": bench.ids(1)[0]}),
        "DELETE /v1/bans?listener=u3&kind=track&name={name}": lambda: (ban(), None),
        "DELETE /v1/saved/{id}": lambda: (send("POST /v1/saved", {}, plan()), None),
    }


def _intake(bench: Bench, send: Callable) -> Routes:
    times = count(int(time.time()) - 10**6, 300)

    def scrobble() -> dict[str, object]:
        track = bench.track()
        names = {"artist_name": track["artists"][0], "track_name": track["title"]}
        listen = {"listened_at": next(times), "track_metadata": names}
        return {"listen_type": "single", "payload": [listen]}

    def listen() -> dict[str, object]:
        return {"listener": bench.listener(), "track_id": bench.ids(1)[0], "time": next(times)}

    def track() -> dict[str, object]:
        return {"track_id": f"sent{(at := next(times))}", "title": f"Song {at}", "artist": "Sent"}

    return {
        "POST /v1/feedback": lambda: ({}, {"track_id": bench.ids(1)[0], "outcome": "finish"}),
        "POST /1/submit-listens": lambda: ({}, scrobble()),
        **_plain("GET /1/user/me/listens"),
        "POST /v1/listens": lambda: ({}, {"listens": [listen()]}),
        "POST /v1/tracks?wait=0": lambda: ({}, {"tracks": [track()]}),
    }
