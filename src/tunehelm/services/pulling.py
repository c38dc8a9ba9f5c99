"""Pulling the new listens of a ListenBrainz or Last.fm account."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from tunehelm.catalog.batch import Count
from tunehelm.catalog.dataset import DAY_SECONDS
from tunehelm.players.accounts import Account, Page
from tunehelm.players.protocol import ServerError
from tunehelm.progress import Progress
from tunehelm.sources.histories import lastfm, listenbrainz
from tunehelm.sources.histories.history import History
from tunehelm.store import Store
from tunehelm.store.logins import Login
from tunehelm.store.pull_places import keep_place, read_place

# A phone that was offline submits its listens late, under their own times.
LATE_SECONDS = 3 * DAY_SECONDS
LISTENS_IN_A_WRITE = 20_000


def pull(
    store: Store, login: Login, account: Account, progress: Progress
) -> tuple[dict[str, Count], dict[str, int]]:
    """The counts by kind, and the rows left out by reason. What came before a failure is kept."""
    with store.transaction() as connection:
        place = read_place(connection, login.id)
    counts: dict[str, Count] = defaultdict(Count)
    left_out: Counter[str] = Counter()
    pages = account.pages(max(place - int(LATE_SECONDS), 0))
    for part in _in_parts(_reported(pages, f"Reading {login.name}", progress)):
        history = _history_of(part, login)
        # One listen from a wrong clock must not move the place past those to come.
        place = max(place, min(part[-1].through, int(time.time())))
        with store.writing() as writer:
            for kind, count in writer.write(history.batch(Path(), login.kind)).counts.items():
                counts[kind] += count
            keep_place(writer.connection, login.id, place)
        left_out += history.report.left_out
    return dict(counts), dict(left_out)


def _reported(pages: Iterator[Page], stage: str, progress: Progress) -> Iterator[Page]:
    progress(stage, 0)
    first = 0
    for page in pages:
        first = first or page.through
        progress(stage, min(max(page.through - first, 0) / max(time.time() - first, 1), 1))
        yield page


def _in_parts(pages: Iterator[Page]) -> Iterator[list[Page]]:
    part: list[Page] = []
    try:
        for page in pages:
            part.append(page)
            if sum(len(it.listens) for it in part) >= LISTENS_IN_A_WRITE:
                yield part
                part = []
    except ServerError:
        yield from filter(None, [part])
        raise
    yield from filter(None, [part])


def _history_of(pages: list[Page], login: Login) -> History:
    history = History(login.name, login.listener)
    listens = [listen for page in pages for listen in page.listens]
    if login.kind == lastfm.SOURCE:
        lastfm.add_page(history, listens)
    else:
        history.each(listens, listenbrainz.Documents(history).add)
    return history
