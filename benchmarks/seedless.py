"""Seedless and daily mixes for simulated listeners whose taste drifts."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import combinations

import numpy as np
import pandas as pd
from drifting_listener import START, Log, simulate
from public_data import PATHS, load, parser_of
from tables import table

from tunehelm import Engine, Mix
from tunehelm.catalog.dataset import DAY_SECONDS
from tunehelm.mixing.request import DailyRequest

DAYS, LATER_DAYS, MIXES, LENGTH = 365, 30, 20, 30
END = START + (DAYS - LATER_DAYS) * DAY_SECONDS
NOW = datetime.fromtimestamp(END, UTC) + timedelta(hours=12)


def rows_of(engine: Engine, mix: Mix) -> np.ndarray:
    return np.array([engine.method.data.catalog.ids.find(pick.id) for pick in mix.tracks])


def as_varied(ranking: np.ndarray, mix: np.ndarray, artists: np.ndarray) -> list[int]:
    """The top of a ranking, with no more repeats of artists than the mix has."""
    repeats, chosen, seen = len(mix) - len(set(artists[mix])), [], set()
    for track in ranking:
        if artists[track] not in seen or (repeats := repeats - 1) >= 0:
            chosen.append(track)
            seen.add(artists[track])
        if len(chosen) == len(mix):
            break
    return chosen


def later_finishes(engine: Engine, log: Log) -> dict[str, float]:
    """The share of each list that the listener finishes in the following days."""
    past, later = log.finished_between(0, END), log.finished_between(END, np.inf)
    rankings = {
        "most played": np.array([track for track, _ in Counter(past).most_common()]),
        "recently played": pd.unique(past[::-1]),
    }
    mixes = [rows_of(engine, engine.mix(length=LENGTH, seed=n, now=NOW)) for n in range(MIXES)]
    artists, shares = engine.method.data.catalog.artists.first, Counter()
    for mix in mixes:
        lists = {name: as_varied(ranking, mix, artists) for name, ranking in rankings.items()}
        for name, tracks in {"mix": mix, **lists}.items():
            shares[name] += np.isin(tracks, later).mean() / MIXES
        shares["artists"] += len(set(artists[mix])) / MIXES
        shares["unheard"] += 1 / MIXES - np.isin(mix, past).mean() / MIXES
    shares["shared by two"] = np.mean([np.isin(*two).mean() for two in combinations(mixes, 2)])
    return dict(shares)


def daily_overlap(engine: Engine) -> dict[str, float]:
    days = [engine.daily(DailyRequest(now=NOW + timedelta(day))).mixes for day in range(7)]
    weeks = [{pick.id for mix in mixes for pick in mix.tracks} for mixes in days]
    return {
        "daily mixes": len(days[0]),
        "worst pair of days": max(len(a & b) / len(a) for a, b in combinations(weeks, 2)),
        "repeats in the week": 1 - len(set().union(*weeks)) / sum(map(len, weeks)),
    }


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--listeners", type=int, nargs="+", default=range(200, 208))
    options = parser.parse_args()
    data = load(options.data_folder, "spotify_songs")
    songs = pd.read_csv(options.data_folder / PATHS["spotify_songs"])
    songs = songs.dropna(subset="track_name").drop_duplicates("track_id")
    subgenres = [
        np.array([data.catalog.ids.find(id_) for id_ in ids])
        for _, ids in songs.groupby("playlist_subgenre").track_id
    ]
    rows = {}
    for listener in options.listeners:
        log = simulate(data, subgenres, DAYS, listener)
        engine = Engine.fit(log.library(data, END))
        rows[str(listener)] = later_finishes(engine, log) | daily_overlap(engine)
    figures = pd.DataFrame(rows).T
    figures.loc["mean"] = figures.mean()
    cells = [[name, *(f"{value:.3g}" for value in row)] for name, row in figures.iterrows()]
    print(table(["Simulated listener", *figures.columns], cells))


if __name__ == "__main__":
    main()
