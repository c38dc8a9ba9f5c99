"""A day's mixes: one for each side of a listener's taste. The date is their only random seed."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, draw
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.lately import Lately
from tunehelm.catalog.tracks import Catalog, Labels
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.mixer import Start, mix_from, prepare
from tunehelm.mixing.openers import HANDFUL
from tunehelm.mixing.request import Daily, DailyRequest, MixRequest, NamedMix
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.seeds import Seeds
from tunehelm.model.sides import UNPLACED, sides_of

# Songs take turns over this many days, where a side has enough of them.
ROTATION_DAYS, FEWEST_DAYS = 7, 4
# A day's turn holds at least this many songs for each one in the mix.
CHOICE = 1.2
# A genre names a side if it has this share of it.
NAMING_SHARE = 0.4
# Knuth's multiplicative hash deals neighbouring rows, such as an album's, to different days.
_DEALER = np.int64(2654435761)


def make_daily(method: Method, request: DailyRequest, lately: Lately | None = None) -> Daily:
    now = request.now or datetime.now()
    start = _start_of_day(method, request, now, lately or Lately())
    data, passed = method.data, start.filters.passed()
    fondness, notes = _fondness(data, start.context, _may_shape(data, passed))
    vectors = method.track_vectors()
    sides = sides_of(data, fondness, vectors, request.count)
    mixes: list[NamedMix] = []
    used = np.zeros(len(sides), bool)  # by song
    songs = data.catalog.songs
    for side in range(sides.max(initial=UNPLACED) + 1):
        own = np.flatnonzero((sides == side) & (fondness > 0))
        filters = replace(start.filters, each=list(start.filters.each), notes=[])
        stock, spare = passed & (sides == side), passed & (sides == UNPLACED)
        if stock.sum() < FEWEST_DAYS * CHOICE * request.length:
            stock = _topped_up(data.catalog, stock, spare, own, vectors, request.length)
        todays = _todays(stock, songs, request.length, now.toordinal())
        filters.keep_out("today's share of this side of your taste", ~todays | used[songs])
        history = draw(own, fondness[own], HANDFUL, start.rng).astype(np.int64)
        context, seeds = replace(start.context, history=history), Seeds(history, history[:0])
        rules = Rules(data, start.request, seeds.played, filters)
        mix = mix_from(method, replace(start, context=context, seeds=seeds, notes=[]), rules)
        used |= rules.used_songs
        if mix.tracks:
            name = _name(data.catalog, own, fondness, [it.name for it in mixes])
            mixes.append(NamedMix(name=name, tracks=mix.tracks, notes=mix.notes))
    if not mixes:
        notes.append(f"There is nothing to mix: {start.filters.account()}.")
    return Daily(mixes=mixes, notes=start.filters.notes + notes)


def _start_of_day(method: Method, request: DailyRequest, now: datetime, lately: Lately) -> Start:
    """What is played today does not change today's mixes. A ban or a dislike does."""
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    plays, skips = (it.rows(it.times < midnight.timestamp()) for it in (lately.plays, lately.skips))
    each = MixRequest(
        listener=request.listener,
        player=request.player,
        length=request.length,
        now=midnight.replace(hour=12),
        seed=now.toordinal(),
    )
    start = prepare(method, each, replace(lately, plays=plays, skips=skips))
    # They are for the whole day, so no hour has a say; and a week of them needs more than the hits.
    context = replace(start.context, time=np.nan, current_taste=False, person=None)
    return replace(start, context=replace(context, person=context.person_in(method.data)))


def _fondness(data: Dataset, context: Context, counted: Bools) -> tuple[Floats, list[str]]:
    fondness = np.zeros(len(data.catalog))
    if person := context.person_in(data):
        fondness[person.tracks] = person.lasting[:-1]
        fondness *= np.exp(person.leanings) * counted
    if fondness.any():
        return fondness, []
    note = "This listener has played none of these artists, so these are the library's sides."
    return (data.occurrences + 0.1) * counted, [note]


def _may_shape(data: Dataset, passed: Bools) -> Bools:
    """The tracks whose plays count: those that a mix could hold, and others by their artists."""
    artists = data.catalog.artists.first + 1
    has_any = np.bincount(artists, passed) > 0
    return passed | (has_any[artists] & (artists > 0))


def _topped_up(
    catalog: Catalog, stock: Bools, spare: Bools, own: Ints, vectors: Floats | None, length: int
) -> Bools:
    """A small side, with the spare tracks that are most like its `own`.

    It would rather repeat itself than leave its genres, and leaves them only to fill one mix.
    """
    genres = catalog.genres
    own_genres = np.unique(genres.of_track.take(own).values)
    foreign = (genres.first >= 0) & (len(own_genres) > 0)
    foreign[genres.tracks.take(own_genres).values] = False
    nearest = np.flatnonzero(spare)
    if vectors is not None:
        nearest = nearest[np.argsort(-(vectors @ vectors[own].mean(0))[nearest], kind="stable")]
    stock = stock.copy()
    for tracks, wanted in (
        (nearest[~foreign[nearest]], int(np.ceil(ROTATION_DAYS * CHOICE * length))),
        (nearest[foreign[nearest]], length),
    ):
        lacking = wanted - len(np.unique(catalog.songs[stock]))
        stock[tracks[: max(lacking, 0)]] = True
    return stock


def _todays(stock: Bools, songs: Ints, length: int, day: int) -> Bools:
    """The tracks whose turn it is."""
    days = int(np.clip(stock.sum() / (CHOICE * length), 1, ROTATION_DAYS))
    turns = (songs * _DEALER >> 16) % days
    # The deal is uneven, so a short turn takes in the next ones.
    turns = (turns - day) % days
    last = np.searchsorted(np.bincount(turns[stock], minlength=days).cumsum(), length)
    return stock & (turns <= last)


def _name(catalog: Catalog, tracks: Ints, fondness: Floats, taken: list[str]) -> str:
    """Such as "Jazz: Miles Davis, Bill Evans and more"."""
    artists = [name for name, _ in _shares(catalog.artists, tracks, fondness, 2)]
    genres = _shares(catalog.genres, tracks, fondness, 3)
    fresh = [
        name
        for name, share in genres
        if share >= NAMING_SHARE
        and not any(it.lower().startswith(f"{name.lower()}:") for it in taken)
    ]
    by = f"{', '.join(artists)} and more" if artists else ""
    like = f"Like {catalog.called(int(tracks[fondness[tracks].argmax()]))}"
    return ": ".join([*fresh[:1], by or like])


def _shares(labels: Labels, tracks: Ints, fondness: Floats, count: int) -> list[tuple[str, float]]:
    """The labels with the largest shares of these tracks' fondness, the largest first."""
    credits, weights = labels.of_track.take(tracks), fondness[tracks] / fondness[tracks].sum()
    totals = np.bincount(credits.values, weights[credits.owners])
    return [(labels.names[label], totals[label]) for label in np.argsort(-totals)[:count]]
