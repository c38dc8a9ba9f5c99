"""A ListenBrainz account's listens."""

import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from tunehelm.players.accounts import Account, Page
from tunehelm.players.fields import Json, field, number, rows, text
from tunehelm.players.http import PassingError
from tunehelm.players.protocol import LoginError, RefusedError

PAGE = 1000  # the most that it gives
EARLIEST = 1_033_430_400  # it takes no listen from before October 2002


class ListenBrainz(Account):
    public_address, api_path = "https://api.listenbrainz.org", "/1"
    secret_name = "token"

    def log_in(self, secret: str) -> str:
        secret = secret.strip()
        self.resume(secret)
        if field(self._get("validate-token", "valid"), "valid") is not True:
            raise LoginError(f"{self.address} refused the token. Copy it from your settings there.")
        self._listens(count=1)
        return secret

    def resume(self, kept: str) -> None:
        if not (kept and kept.isascii() and kept.isprintable()):
            raise LoginError("That is no ListenBrainz token. Copy it from your settings there.")
        self._http.hide(kept)
        self._http.headers["Authorization"] = f"Token {kept}"

    def pages(self, since: int) -> Iterator[Page]:
        """`min_ts` gives the oldest listens after it. A page may end in the middle of a second."""
        after = max(since, EARLIEST) - 1
        while after < time.time():
            payload = self._listens(min_ts=after, count=PAGE)
            listens = rows(payload, "listens")
            latest = int(max((number(it.get("listened_at")) for it in listens), default=0))
            # A search that runs out of time, as in a long gap, says where to go on.
            searched_to = int(number(field(payload, "search_status", "continue_min_ts")))
            if latest > after:
                yield Page(listens, latest)
                after = max(latest - 1, after + 1)
            elif searched_to > after:
                after = searched_to
            else:
                return

    def _listens(self, **params: int) -> Json:
        try:
            reply = self._get(f"user/{quote(self._user, safe='')}/listens", "payload", **params)
        except RefusedError as error:
            if error.code == 404:
                raise LoginError(f"{self.address} has no user {self._user!r}.") from None
            raise
        return reply["payload"]

    def _get(self, path: str, expected: str, **params: int) -> Any:
        def check(reply: Any) -> Any:
            if field(reply, expected) is not None:
                return reply
            code = int(number(field(reply, "code")))
            said = self._http.quoted(text(field(reply, "error"))) or "an empty reply"
            if 400 <= code < 500 and code != 429:
                raise RefusedError(f"{self.address} answered with error {code}: {said}.", code)
            raise PassingError(f"{self.address} answered with {said}. Try again later.")

        return self._http.json("GET", f"{self.api_path}/{path}", params=params, check=check)
