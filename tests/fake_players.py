"""Simulated Subsonic, Jellyfin and Plex servers, on loopback."""

import json
import threading
from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import md5
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

USER, PASSWORD = "ann", "sésame & 100%"
TOKENS = {"ann": "token-of-ann", "bo": "token-of-bo"}


@dataclass
class Song:
    id: str
    title: str
    artist: str
    album: str
    seconds: int
    path: str
    number: int | None = 1
    library: str = "Music"
    audio: bytes = b""


@dataclass
class Account:
    """Keys are the songs' ids."""

    libraries: tuple = ("Music", "Books")
    starred: set = field(default_factory=set)
    stars: dict = field(default_factory=dict)  # from 1 to 5
    plays: dict = field(default_factory=lambda: defaultdict(list))  # Unix times


@dataclass
class List:
    name: str
    songs: list
    owner: str = USER
    comment: str = ""
    public: bool = False


class Request(NamedTuple):
    method: str
    path: str
    params: dict  # of lists
    headers: dict
    body: dict

    def get(self, name, default=None):
        return self.params.get(name, [default])[0]


class Reply(NamedTuple):
    body: object = None
    status: int = 200
    headers: dict | None = None


def songs(total):
    return [
        Song(
            str(1000 + n),
            f"Song {n}",
            f"Artist {n // 2}",
            f"Album {n // 2}",
            180 + n % 60,
            f"Artist {n // 2}/Album {n // 2}/Song {n}.flac",
            n % 2 + 1,
        )
        for n in range(total)
    ]


class Fake:
    """`meddle` sees each request first, and may answer it."""

    def __init__(self, library, page=500):
        self.songs, self.page = library, page
        self.accounts = {name: Account() for name in TOKENS}
        self.lists = {}
        self.calls = Counter()
        self.meddle = lambda request: None
        self._numbers = count(1)

    def add_list(self, name, ids, **about):
        id_ = str(next(self._numbers))
        self.lists[id_] = List(name, list(ids), **about)
        return id_

    def song(self, id_):
        return next((song for song in self.songs if song.id == id_), None)

    def known(self, ids):
        return [song.id for song in self.songs_of(ids)]

    def songs_of(self, ids):
        by_id = {song.id: song for song in self.songs}
        return [by_id[id_] for id_ in ids if id_ in by_id]

    def visible(self, user, library=None):
        allowed = [it for it in self.accounts[user].libraries if library in (None, it)]
        return [song for song in self.songs if song.library in allowed]

    def window(self, rows, start, size):
        return rows[int(start) :][: min(int(size), self.page)]


def _iso(time):
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%S.0000000Z")


def _without_none(row):
    return {name: value for name, value in row.items() if value is not None}


class FakeSubsonic(Fake):
    """OpenSubsonic. With `old`, version 1.12: no tokens, no empty search, no forms, no counts."""

    kind, secret = "subsonic", PASSWORD

    def __init__(self, library, page=500, old=False):
        super().__init__(library, page)
        self.old = old

    def ok(self, **fields):
        about = {"version": "1.12.0"} if self.old else {"version": "1.16.1", "openSubsonic": True}
        return Reply({"subsonic-response": {"status": "ok", **about, **fields}})

    def error(self, code, message="It failed"):
        return self.ok(status="failed", error={"code": code, "message": message})

    def answer(self, request):
        user, name = request.get("u"), request.path.removeprefix("/rest/").removesuffix(".view")
        if self.old and request.method == "POST":
            return Reply(status=405)
        if self.old and request.get("v") > "1.12.0":
            return self.error(30)
        if self.old and not request.get("p"):
            return self.error(10)
        token = md5((PASSWORD + request.get("s", "")).encode()).hexdigest()
        given = request.get("p") == f"enc:{PASSWORD.encode().hex()}" or request.get("t") == token
        if user not in self.accounts or not given:
            return self.error(40)
        return getattr(self, f"_{name}")(request, user)

    def _child(self, song, user):
        account = self.accounts[user]
        plays = [] if self.old else account.plays.get(song.id, [])
        said = {"id": song.id, "isDir": False, "title": song.title, "artist": song.artist}
        return said | _without_none(
            {
                "album": song.album,
                "track": song.number,
                "duration": song.seconds,
                "path": song.path or None,
                "genre": "Folk",
                "year": 1999,
                "starred": _iso(10**9) if song.id in account.starred else None,
                "userRating": account.stars.get(song.id),
                "playCount": len(plays) or None,
                "played": _iso(max(plays)) if plays else None,
            }
        )

    def _children(self, key, found, user):
        rows = [self._child(song, user) for song in found]
        return {key: rows[0] if self.old and len(rows) == 1 else rows} if rows else {}

    def _ping(self, request, user):
        return self.ok()

    def _getMusicFolders(self, request, user):
        folders = [{"id": name, "name": name} for name in self.accounts[user].libraries]
        return self.ok(musicFolders={"musicFolder": folders})

    def _getStarred2(self, request, user):
        found = self.songs_of(self.accounts[user].starred)
        return self.ok(starred2=self._children("song", found, user))

    def _search3(self, request, user):
        found = [] if self.old else self.visible(user, request.get("musicFolderId"))
        page = self.window(found, request.get("songOffset"), request.get("songCount"))
        return self.ok(searchResult3=self._children("song", page, user))

    def _getAlbumList2(self, request, user):
        names = sorted({song.album for song in self.visible(user, request.get("musicFolderId"))})
        page = self.window(names, request.get("offset"), request.get("size"))
        return self.ok(albumList2={"album": [{"id": name} for name in page]} if page else "")

    def _getAlbum(self, request, user):
        found = [song for song in self.visible(user) if song.album == request.get("id")]
        return self.ok(album=self._children("song", found, user))

    def _getSong(self, request, user):
        song = self.song(request.get("id"))
        return self.ok(song=self._child(song, user)) if song else self.error(70)

    def _download(self, request, user):
        song = self.song(request.get("id"))
        return Reply(song.audio) if song and song.audio else self.error(70)

    def _getPlaylists(self, request, user):
        rows = [
            {"id": id_, "name": it.name, "owner": it.owner, "comment": it.comment}
            for id_, it in self.lists.items()
            if it.owner == user or it.public
        ]
        return self.ok(playlists={"playlist": rows} if rows else {})

    def _getPlaylist(self, request, user):
        found = self.songs_of(self.lists[request.get("id")].songs)
        return self.ok(playlist=self._children("entry", found, user))

    def _createPlaylist(self, request, user):
        id_ = request.get("playlistId") or self.add_list(
            request.get("name"), [], owner=user, public=True
        )
        self.lists[id_].songs = self.known(request.params.get("songId", []))
        return self.ok() if self.old else self.ok(playlist={"id": id_})

    def _updatePlaylist(self, request, user):
        playlist = self.lists[request.get("playlistId")]
        playlist.comment = request.get("comment", playlist.comment)
        playlist.public &= request.get("public") != "false"
        out = set(map(int, request.params.get("songIndexToRemove", [])))
        kept = [id_ for at, id_ in enumerate(playlist.songs) if at not in out]
        playlist.songs = kept + self.known(request.params.get("songIdToAdd", []))
        return self.ok()

    def _deletePlaylist(self, request, user):
        del self.lists[request.get("id")]
        return self.ok()


class FakeJellyfin(Fake):
    kind, secret = "jellyfin", PASSWORD

    def answer(self, request):
        header = request.headers.get("Authorization", "")
        if not header.startswith("MediaBrowser ") or "DeviceId=" not in header:
            return Reply(status=400)
        if request.path == "/Users/AuthenticateByName":
            user = request.body["Username"]
            if user not in TOKENS or request.body["Pw"] != PASSWORD:
                return Reply(status=401)
            return Reply({"AccessToken": TOKENS[user], "User": {"Id": user}})
        user = next((it for it, token in TOKENS.items() if f'Token="{token}"' in header), None)
        return self._signed_in(request, user) if user else Reply(status=401)

    def _signed_in(self, request, user):
        match request.method, *request.path.split("/")[1:]:
            case "GET", "Users", "Me":
                return Reply({"Id": user})
            case "GET", "UserViews":
                names = self.accounts[user].libraries
                views = [{"Id": it, "Name": it, "CollectionType": "music"} for it in names]
                return Reply({"Items": views})
            case "GET", "Items" if request.get("includeItemTypes") == "Audio":
                found = self.visible(user, request.get("parentId"))
                return self._page(request, found, lambda song: self._item(song, user))
            case "GET", "Items":
                rows = [
                    {"Id": id_, "Name": it.name, "CanDelete": it.owner == user}
                    for id_, it in self.lists.items()
                    if it.owner == user or it.public
                ]
                return self._page(request, rows, dict)
            case "GET", "Playlists", id_, "Items":
                return self._page(request, self.known(self.lists[id_].songs), lambda it: {"Id": it})
            case "POST", "Playlists":
                name, ids = request.body["Name"], self.known(request.body["Ids"])
                public = request.body.get("IsPublic", True)
                return Reply({"Id": self.add_list(name, ids, owner=user, public=public)})
            case "POST", "Playlists", id_:
                self.lists[id_].songs = self.known(request.body["Ids"])
                return Reply(status=204)
            case "GET", "Audio", id_, "stream" if self.song(id_).audio:
                return Reply(self.song(id_).audio)
        return Reply(status=404)

    def _page(self, request, rows, shown):
        page = self.window(rows, request.get("startIndex"), request.get("limit"))
        return Reply({"Items": [shown(row) for row in page], "TotalRecordCount": len(rows)})

    def _item(self, song, user):
        account = self.accounts[user]
        plays, stars = account.plays.get(song.id, []), account.stars.get(song.id)
        own = {
            "PlayCount": len(plays),
            "IsFavorite": song.id in account.starred,
            "LastPlayedDate": _iso(max(plays)) if plays else None,
            "Rating": stars and 2 * stars,
        }
        return _without_none(
            {
                "Id": song.id,
                "Name": song.title,
                "Artists": [song.artist],
                "Album": song.album,
                "IndexNumber": song.number,
                "RunTimeTicks": song.seconds * 10**7,
                "Path": f"/media/{song.path}" if song.path else None,
                "UserData": _without_none(own),
            }
        )


class FakePlex(Fake):
    """It has no stars, so a starred song is rated 10. Ann owns the server."""

    kind, secret = "plex", TOKENS[USER]

    def answer(self, request):
        token = request.headers.get("X-Plex-Token")
        user = next((name for name in TOKENS if TOKENS[name] == token), None)
        if not user or (request.path == "/accounts" and user != USER):
            return Reply(status=401)
        reply = self._container(request, user)
        return reply if isinstance(reply, Reply) else Reply({"MediaContainer": reply})

    def _container(self, request, user):
        match request.method, *request.path.split("/")[1:]:
            case "GET", "" | "accounts":
                return {"machineIdentifier": "machine"}
            case "GET", "library", "sections":
                names = self.accounts[user].libraries
                return {"Directory": [{"key": it, "title": it, "type": "artist"} for it in names]}
            case "GET", "library", "sections", name, "all":
                return self._page(
                    request, self.visible(user, name), lambda it: self._track(it, user)
                )
            case "GET", "library", "metadata", id_:
                return {"Metadata": [self._track(self.song(id_), user)]}
            case "GET", "library", "parts", id_, _ if self.song(id_).audio:
                return Reply(self.song(id_).audio)
            case "GET", "status", "sessions", "history", "all":
                sees_all = user == USER and not request.get("accountID")
                rows = [
                    {"ratingKey": song.id, "viewedAt": time}
                    for name in (TOKENS if sees_all else [user])
                    for song in self.visible(name, request.get("librarySectionID"))
                    for time in self.accounts[name].plays.get(song.id, [])
                    if time >= int(request.get("viewedAt>"))
                ]
                return self._page(request, rows, dict)
            case method, "playlists", *rest:
                return self._playlists(request, user, method, *rest)
        return Reply(status=404)

    def _playlists(self, request, user, *route):
        given = self.known(request.get("uri", "").rpartition("/library/metadata/")[2].split(","))
        match route:
            case ["GET"]:
                rows = [
                    {"ratingKey": id_, "title": it.name, "summary": it.comment, "smart": False}
                    for id_, it in self.lists.items()
                    if it.owner == user
                ]
                return self._page(request, [*rows, {"title": "All Music", "smart": True}], dict)
            case ["POST"]:
                id_ = self.add_list(request.get("title"), given, owner=user)
                return {"Metadata": [{"ratingKey": id_}]}
            case "GET", id_, "items":
                entries = self.known(self.lists[id_].songs)
                return self._page(
                    request, entries, lambda it: {"ratingKey": it, "playlistItemID": it}
                )
            case "PUT", id_:
                self.lists[id_].comment = request.get("summary")
            case "PUT", id_, "items":
                self.lists[id_].songs = list(dict.fromkeys(self.lists[id_].songs + given))
            case "DELETE", id_, "items", entry:
                self.lists[id_].songs.remove(entry)
            case "PUT", id_, "items", entry, "move":
                held, after = self.lists[id_].songs, request.get("after")
                held.remove(entry)
                held.insert(held.index(after) + 1 if after else 0, entry)
        return Reply()

    def _page(self, request, rows, shown):
        start, size = (request.get(f"X-Plex-Container-{it}") for it in ("Start", "Size"))
        page = [shown(row) for row in self.window(rows, start, size)]
        return {"size": len(page), "totalSize": len(rows)} | ({"Metadata": page} if page else {})

    def _track(self, song, user):
        account = self.accounts[user]
        part = {
            "key": f"/library/parts/{song.id}/file.flac",
            "file": song.path and f"/data/{song.path}",
        }
        stars = 5 if song.id in account.starred else account.stars.get(song.id)
        return _without_none(
            {
                "ratingKey": song.id,
                "title": song.title,
                "grandparentTitle": song.artist,
                "parentTitle": song.album,
                "index": song.number,
                "duration": 1000 * song.seconds,
                "viewCount": len(account.plays.get(song.id, [])) or None,
                "userRating": stars and 2.0 * stars,
                "Media": [{"Part": [part]}],
            }
        )


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        url, fake = urlsplit(self.path), self.server.fake
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_json = self.headers.get("Content-Type") == "application/json"
        params = parse_qs(url.query if is_json else f"{url.query}&{sent}", keep_blank_values=True)
        request = Request(
            self.command, url.path, params, self.headers, is_json and json.loads(sent)
        )
        fake.calls[url.path] += 1
        too_long = len(self.path) > 8000 and Reply(status=414)
        body, status, headers = too_long or fake.meddle(request) or fake.answer(request)
        kind = "audio/flac" if isinstance(body, bytes) else "application/json"
        if not isinstance(body, bytes):
            body = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for header in (
            {"Content-Type": kind, "Content-Length": len(body)} | (headers or {})
        ).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_DELETE = respond

    def log_message(self, *_):
        pass


@contextmanager
def serving(fake, tls=None):
    """Sets the fake's `url`. tls: an SSL context."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.fake, fake.url = fake, f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield fake
        finally:
            server.shutdown()
