"""Answering a batch on a cluster. Workers get the models and need no home."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice, tee
from typing import Any, NoReturn

from tunehelm.catalog.lately import Lately
from tunehelm.cluster import Cluster, connected
from tunehelm.engine import Engine
from tunehelm.errors import InputError
from tunehelm.mixing.request import Mix, Request
from tunehelm.services.models import Models

REQUESTS_A_CALL = 32

Asked = Request | InputError
# A request, its engine's place among the call's engines, and what that lacks of its listener.
Errand = tuple[Request, int, Lately]


def answer_on(
    address: str,
    models: Models,
    requests: Iterator[Asked],
    answer_here: Callable[[Asked], Mix | InputError],
) -> Iterator[Mix | InputError]:
    """In order. What a worker cannot answer is answered here, where the store is."""
    to_send, to_match = tee(iter(lambda: list(islice(requests, REQUESTS_A_CALL)), []))
    with connected(address) as cluster:
        calls = map(_Packer(cluster, models).arguments, to_send)
        with closing(cluster.starmap(_answer, calls)) as results:
            for mixes, part in zip(results, to_match, strict=True):
                for mix, request in zip(mixes, part, strict=True):
                    yield mix or answer_here(request)


class _Packer:
    def __init__(self, cluster: Cluster, models: Models) -> None:
        self._cluster, self._models = cluster, models
        self._shared: dict[str, tuple[Engine, Any]] = {}  # by method

    def arguments(self, part: list[Asked]) -> tuple[Any, ...]:
        errands: list[Errand | None] = [None] * len(part)
        places: dict[Any, int] = {}
        latelies: dict[tuple[int, str | None], Lately] = {}
        for number, request in enumerate(part):
            if isinstance(request, InputError):
                continue
            with suppress(InputError):
                engine = self._models.engine(request.method, request.seeds)
                place = places.setdefault(self._share(engine), len(places))
                if (key := (place, request.listener)) not in latelies:
                    lately = self._models.lately(request.listener, engine)
                    latelies[key] = replace(lately, playable_on=_refuse, logged=_refuse)
                errands[number] = request, place, latelies[key]
        return errands, *places

    def _share(self, engine: Engine) -> Any:
        if self._shared.get(engine.name, [None])[0] is not engine:
            self._shared[engine.name] = engine, self._cluster.share(engine)
        return self._shared[engine.name][1]


def _answer(errands: list[Errand | None], *engines: Engine) -> list[Mix | None]:
    """On a worker."""
    mixes: list[Mix | None] = [None] * len(errands)
    for number, errand in enumerate(errands):
        if errand:
            request, place, lately = errand
            with suppress(InputError):
                mixes[number] = engines[place].answer(request, lately)
    return mixes


def _refuse(*_question: object) -> NoReturn:
    raise InputError("A worker has no store.")
