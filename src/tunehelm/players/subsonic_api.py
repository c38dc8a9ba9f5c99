"""Signing in to Subsonic's REST API, and calling it."""

import os
import re
from functools import partial
from hashlib import md5
from typing import Any, BinaryIO

from tunehelm.players.fields import Json, field, number, text
from tunehelm.players.http import Http, PassingError
from tunehelm.players.protocol import LoginError, RefusedError

VERSION = "1.16.1"
TOKENS_SINCE = (1, 13)
# The protocol's error codes.
MISSING_PARAMETER, NOT_FOUND = 10, 70
WRONG_VERSION, WRONG_LOGIN, NO_TOKENS = (20, 30), (40, 44), (MISSING_PARAMETER, 41, 42)
NO_FORMS = (MISSING_PARAMETER, 400, 404, 405, 411, 413, 415, 501)  # the others are HTTP's


class Api:
    def __init__(self, address: str, user: str) -> None:
        self._http = Http(address, without=("/rest", "/app"))
        self.address, self._user = self._http.address, user
        self._login: dict[str, str] = {}
        self._version = self._its_version = VERSION
        self._is_open = False  # whether it follows OpenSubsonic

    def log_in(self, secret: str) -> None:
        """With no user, the secret is an API key."""
        salt, plain = os.urandom(8).hex(), secret.encode()
        token = md5(plain + salt.encode(), usedforsecurity=False).hexdigest()
        self._http.hide(secret, token, plain.hex())
        if not self._user:
            try:
                self._ping({"apiKey": secret})
            except RefusedError as error:
                raise LoginError(f"{self.address} takes no API key. Add --user.") from error
            return
        try:
            self._ping({"u": self._user, "t": token, "s": salt})
        except (RefusedError, LoginError) as error:
            is_old = tuple(map(int, re.findall(r"\d+", self._its_version))) < TOKENS_SINCE
            if not (is_old or (isinstance(error, RefusedError) and error.code in NO_TOKENS)):
                raise
            self._ping({"u": self._user, "p": f"enc:{plain.hex()}"})

    def call(self, method: str, *, repeatable: bool = True, **params: Any) -> Json:
        return self._http.json(
            "GET",
            f"/rest/{method}.view",
            params=self._signed(params),
            check=partial(self._unwrapped, method),
            repeatable=repeatable,
        )

    def took_form(self, method: str, **params: Any) -> bool:
        """Most servers take a form, whether or not they list that extension."""
        check = partial(self._unwrapped, method)
        try:
            self._http.json("POST", f"/rest/{method}.view", data=self._signed(params), check=check)
        except (RefusedError, LoginError) as error:
            if isinstance(error, RefusedError) and error.code not in NO_FORMS:
                raise
            return False
        return True

    def download(self, item: str, file: BinaryIO) -> None:
        try:
            self._http.download("/rest/download.view", file, params=self._signed({"id": item}))
        except RefusedError:
            # Only OpenSubsonic promises that a stream is no play. Supysonic counts one.
            if not self._is_open:
                raise
            raw = self._signed({"id": item, "format": "raw"})
            self._http.download("/rest/stream.view", file, params=raw)

    def close(self) -> None:
        self._http.close()

    def _ping(self, login: dict[str, str]) -> None:
        self._login = login
        try:
            self.call("ping")
        except RefusedError as error:
            if error.code not in WRONG_VERSION:
                raise
            self._version = self._its_version
            self.call("ping")

    def _signed(self, params: Json) -> Json:
        return {**self._login, "v": self._version, "c": "tunehelm", "f": "json", **params}

    def _unwrapped(self, method: str, reply: Any) -> Json:
        """An error comes inside an HTTP 200."""
        body = field(reply, "subsonic-response")
        if not isinstance(body, dict):
            raise PassingError(
                f"{self.address} did not answer as Subsonic does. Check the address."
            )
        self._its_version = text(body.get("version")) or VERSION
        self._is_open |= body.get("openSubsonic") is True
        if body.get("status") == "ok":
            return body
        code = int(number(field(body, "error", "code")))
        if code in WRONG_LOGIN:
            raise LoginError(
                f"{self.address} refused the user name or password. Check them, and connect again."
            )
        said = self._http.quoted(text(field(body, "error", "message"))) or "no reason given"
        raise RefusedError(f"{self.address} answered {method} with error {code}: {said}.", code)
