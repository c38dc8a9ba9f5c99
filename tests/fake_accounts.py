"""ListenBrainz and Last.fm on loopback, as their documentation describes them."""

import json
import math
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

USER, SECRET = "zoë/x", "s3cret-0123"


class Account:
    """listens: (time, number of the song). faults: replies that replace the nth request's."""

    def __init__(self, listens):
        self.listens, self.faults, self.asked = list(listens), {}, []

    def reply(self, path, query, headers):
        self.asked.append(query)
        return self.faults.get(len(self.asked)) or self.answer(path, query, headers)

    def fail(self, *replies, after=0):
        self.faults = dict(enumerate(replies, len(self.asked) + 1 + after))


class ListenBrainz(Account):
    kind = "listenbrainz"

    def answer(self, path, query, headers):
        if path == "/1/validate-token":
            return 200, {"code": 200, "valid": headers["Authorization"] == f"Token {SECRET}"}
        if path != f"/1/user/{USER}/listens":
            return 404, {"code": 404, "error": "Cannot find user"}
        count, after = min(int(query["count"]), 1000), int(query.get("min_ts", 0))
        later = sorted(it for it in self.listens if it[0] > after)
        page = later[:count] if after else later[-count:]
        listens = [{"listened_at": time, "track_metadata": metadata(n)} for time, n in page]
        return 200, {"payload": {"count": len(page), "listens": listens[::-1]}}


class LastFm(Account):
    kind = "lastfm"

    def answer(self, path, query, headers):
        assert (path, query["method"], query["format"]) == ("/2.0/", "user.getrecenttracks", "json")
        if query["api_key"] != SECRET:
            return 403, {"error": 10, "message": f"Invalid API key {query['api_key']}"}
        if query["user"] != USER:
            return 404, {"error": 6, "message": "User not found"}
        first, last = int(query.get("from", 0)), int(query.get("to", 2**40))
        within = sorted((it for it in self.listens if first < it[0] < last), reverse=True)
        size, page = min(int(query["limit"]), 200), int(query.get("page", 1))
        rows = [
            {"name": f"Song {n}", "artist": {"#text": f"Artist {n}"}, "date": {"uts": str(time)}}
            for time, n in within[size * (page - 1) : size * page]
        ]
        playing = {"name": "Playing", "artist": {"#text": "Now"}, "@attr": {"nowplaying": "true"}}
        totals = {"total": str(len(within)), "totalPages": str(math.ceil(len(within) / size))}
        return 200, {
            "recenttracks": {"track": [playing, *rows] if rows else playing, "@attr": totals}
        }


def metadata(number):
    return {"track_name": f"Song {number}", "artist_name": f"Artist {number}"}


@contextmanager
def serving(account):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            query = dict(parse_qsl(url.query))
            status, body, *more = account.reply(unquote(url.path), query, self.headers)
            self.send_response(status)
            for name, value in dict(*more).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if body is None else json.dumps(body).encode())

        def log_message(self, *message):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        account.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield account
        finally:
            server.shutdown()
            thread.join()
