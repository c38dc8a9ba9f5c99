"""The ways to ask for tracks, shared by everything that can answer a request."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any, TypeVar

from tunehelm.errors import EmptyLibraryError, InputError
from tunehelm.mixing.request import Mix, MixRequest, NextRequest, Request, SimilarRequest
from tunehelm.mixing.schema import UserInput

Seed = str | int | PathLike[str]
Fields = Mapping[str, Any]
Lines = Iterable[Fields | str | bytes]
Asked = TypeVar("Asked", bound=UserInput)


class Queries(ABC):
    @abstractmethod
    def answer(self, request: Request) -> Mix:
        """The mix, or the plain ranking, that `request` asks for."""

    def mix(self, seeds: Seed | Iterable[Seed] = (), **fields: Any) -> Mix:
        """The tracks that follow `seeds`, steered and within the rules.

        The keywords are the fields of `MixRequest`, such as `length=20, steer=Steer(smooth=0.5)`.
        """
        return self.answer(request_of(MixRequest, {"seeds": seeds, **fields}))

    def next(self, seeds: Seed | Iterable[Seed] = (), **fields: Any) -> Mix:
        """The likeliest next tracks, best first, with no rules and no steering.

        The keywords are the fields of `NextRequest`, such as `top=50`.
        """
        return self.answer(request_of(NextRequest, {"seeds": seeds, **fields}))

    def similar(self, seeds: Seed | Iterable[Seed], **fields: Any) -> Mix:
        """The tracks that sound most like `seeds`, nearest first, within the rules."""
        return self.answer(request_of(SimilarRequest, {"seeds": seeds, **fields}))

    def batch(self, requests: Lines, defaults: Request | None = None) -> Iterator[Mix | InputError]:
        """Answer each request in turn. A bad one yields its error, and the rest go on.

        A request is a mapping or a line of JSON. `defaults` supplies the fields that it leaves
        out, and decides whether it asks for a mix or for the plain ranking.
        """
        return map(self._answer_or_error, requests_of(requests, defaults))

    def _answer_or_error(self, request: Request | InputError) -> Mix | InputError:
        try:
            return request if isinstance(request, InputError) else self.answer(request)
        except EmptyLibraryError:
            raise
        except InputError as error:
            return error


def requests_of(lines: Lines, defaults: Request | None) -> Iterator[Request | InputError]:
    defaults = defaults or MixRequest()
    given = defaults.model_dump(exclude_unset=True)
    for line in lines:
        try:
            yield request_of(type(defaults), laid_over(given, _fields(line)))
        except InputError as error:
            yield error


def request_of(kind: type[Asked], fields: Fields) -> Asked:
    # A null, as a data frame or a program with optional values writes it, means "not given".
    return kind(**{str(name): value for name, value in fields.items() if value is not None})


def _fields(request: Fields | str | bytes) -> Fields:
    try:
        fields = json.loads(request) if isinstance(request, str | bytes) else request
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not JSON ({error}). Write one request on each line.") from None
    if not isinstance(fields, Mapping):
        raise InputError('A request must be an object, such as {"seeds": ["t1"]}.')
    return {name: value for name, value in fields.items() if value is not None}


def laid_over(defaults: Fields, fields: Fields) -> Fields:
    """Lay a request over the defaults: slider by slider, and with one kind of length."""
    merged = dict(defaults)
    if "length" in fields or "minutes" in fields:
        merged |= {"length": None, "minutes": None}
    merged |= fields
    if "steer" in defaults and isinstance(fields.get("steer"), Mapping):
        merged["steer"] = {**defaults["steer"], **fields["steer"]}
    return merged
