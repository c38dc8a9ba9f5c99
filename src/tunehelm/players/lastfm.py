"""A Last.fm account's scrobbles."""

import time
from collections.abc import Iterator
from typing import Any

from tunehelm.players.accounts import Account, Page
from tunehelm.players.fields import Json, field, number, rows, text
from tunehelm.players.http import PassingError
from tunehelm.players.protocol import LoginError, RefusedError

PAGE = 200  # the most that it gives
PAUSE_SECONDS = 0.25  # between pages
RATE_LIMIT_SECONDS = 10.0  # it does not say how long to wait
# Its error codes, which come under any HTTP status.
PASSING, RATE_LIMIT = (8, 11, 16), 29
ADVICE = {
    6: "Check the name given with --user",
    10: "Check the API key, and connect again",
    17: "In the account's privacy settings, stop hiding recent listening",
    26: "Make another API key, and connect again",
}


class LastFm(Account):
    public_address, api_path = "https://ws.audioscrobbler.com", "/2.0"
    secret_name = "API key"

    def log_in(self, secret: str) -> str:
        self.resume(secret.strip())
        self._page({"limit": 1})
        return self._key

    def resume(self, kept: str) -> None:
        self._key = kept.encode(errors="replace").decode()
        self._http.hide(self._key)

    def pages(self, since: int) -> Iterator[Page]:
        """The first page is the latest. With both ends fixed, new scrobbles shift no page."""
        span = {"from": max(since - 1, 1), "to": int(time.time()), "limit": PAGE}
        first, count = self._page(span)
        for place in range(count, 1, -1):
            time.sleep(PAUSE_SECONDS)
            yield from _dated(self._page(span | {"page": place})[0])
        yield from _dated(first)

    def _page(self, params: dict[str, int]) -> tuple[list[Json], int]:
        """Its scrobbles, and how many pages there are."""
        login = {"user": self._user, "api_key": self._key, "format": "json"}

        def check(reply: Any) -> tuple[list[Json], int]:
            self._check_for_error(reply)
            recent = field(reply, "recenttracks")
            # The track that is playing is an extra row, with no date.
            scrobbles = [row for row in rows(recent, "track") if _time(row)]
            count = int(number(field(recent, "@attr", "totalPages")))
            is_due = count > 1 or "page" in params or number(field(recent, "@attr", "total"))
            if not isinstance(recent, dict) or (is_due and not scrobbles):
                raise PassingError(f"{self.address} sent an empty page. Try again later.")
            return scrobbles, count

        return self._http.json(
            "GET",
            f"{self.api_path}/",
            params={"method": "user.getrecenttracks", **login, **params},
            check=check,
            explained=(400, 403, 404),
        )

    def _check_for_error(self, reply: Any) -> None:
        if not (code := int(number(field(reply, "error")))):
            return
        said = self._http.quoted(text(field(reply, "message"))) or "no reason given"
        cause = f"{self.address} answered with error {code}: {said}."
        if code in (*PASSING, RATE_LIMIT):
            pause = RATE_LIMIT_SECONDS * (code == RATE_LIMIT)
            raise PassingError(f"{cause} Try again later.", pause=pause)
        raise (
            LoginError(f"{cause} {ADVICE[code]}.") if code in ADVICE else RefusedError(cause, code)
        )


def _time(scrobble: Json) -> int:
    return int(number(field(scrobble, "date", "uts")))


def _dated(scrobbles: list[Json]) -> Iterator[Page]:
    if scrobbles:
        yield Page(scrobbles, max(map(_time, scrobbles)))
