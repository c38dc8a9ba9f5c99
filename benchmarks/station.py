"""A station's week on spotify_songs.csv: 168 chained hours, checked from the table's own rows."""

import csv
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from public_data import PATHS, parser_of
from tables import table

import tunehelm

HOURS = 168
START = datetime(2020, 1, 6, tzinfo=UTC)
MINUTES = {"track": 720, "artist": 120, "album": 240}
SMALL_LIBRARY = 800
Row = dict[str, str]
# Each quota as it is asked for, and as the check reads it: a test of a row, the least and the most.
QUOTAS: dict[str, tuple[Callable[[Row], bool], int, int]] = {
    "at least 2 an hour where year>=2019": (lambda row: _year(row) >= 2019, 2, 99),
    "at least 3 an hour where year<1990": (lambda row: _year(row) < 1990, 3, 99),
    "at most 2 an hour where tempo>=140": (lambda row: float(row["tempo"]) >= 140, 0, 2),
}
GUESTS = re.compile(r"(?:\b(?:feat|ft)\. |\(with )([^)\]]+)")


class Spin(NamedTuple):
    id: str
    start: datetime


def schedule(engine: tunehelm.Engine, *, has_rules: bool) -> tuple[list[Spin], list[float]]:
    """Each request runs from the end of the last to the top of the next hour."""
    now, spins, seconds = START, [], []
    rules = {f"{kind}_separation": minutes for kind, minutes in MINUTES.items()}
    rules |= {"quotas": list(QUOTAS), "strict": True}
    for hour in range(1, HOURS + 1):
        since = now - timedelta(minutes=MINUTES["track"] + 60 if has_rules else 60)
        played = [{"id": it.id, "starts_at": it.start} for it in spins if it.start > since]
        minutes = (START + timedelta(hours=hour) - now) / timedelta(minutes=1)
        asked = {"now": now, "minutes": minutes, "played": played, **(rules if has_rules else {})}
        began = time.process_time()
        mix = engine.mix(seed=hour, **asked)
        seconds.append(time.process_time() - began)
        spins += [Spin(track.id, track.starts_at) for track in mix.tracks]
        now = mix.ends_at
    return spins, seconds


def check(spins: list[Spin], rows: dict[str, Row]) -> list[str]:
    """It uses nothing of tunehelm's but the order of the ids: not its times, nor its names."""
    clock, ended, faults = 0.0, {}, Counter[str]()
    hourly = {quota: Counter[int]() for quota in QUOTAS}
    worst_drift = 0.0
    for spin in spins:
        row = rows[spin.id]
        worst_drift = max(worst_drift, abs((spin.start - START).total_seconds() - clock))
        for quota, (meets, _, _) in QUOTAS.items():
            hourly[quota][int(clock // 3600)] += meets(row)
        keys = set(_keys(row))
        soon = {kind for kind, key in keys if clock < ended.get((kind, key), 0) - 0.001}
        faults.update(soon)
        clock += int(row["duration_ms"]) / 1000
        ended |= {(kind, key): clock + 60 * MINUTES[kind] for kind, key in keys}
    missed = sum(
        not least <= hourly[quota][hour] <= most
        for quota, (_, least, most) in QUOTAS.items()
        for hour in range(HOURS)
    )
    return [*(f"{faults[kind]:,}" for kind in MINUTES), f"{missed:,}", f"{worst_drift:.3f} s"]


def _keys(row: Row) -> Iterator[tuple[str, str]]:
    title, artist = row["track_name"].lower(), row["track_artist"].lower()
    yield "track", f"{artist}|{re.split(r' - | [(]', title)[0]}"
    yield "album", f"{artist}|{row['track_album_name'].lower()}"
    guests = [name for found in GUESTS.findall(title) for name in re.split(", | & ", found)]
    yield from (("artist", name.strip()) for name in [artist, *guests])


def _year(row: Row) -> int:
    return int(row["track_album_release_date"][:4])


def _most_listed(songs: Path, lines: list[Row], folder: str) -> Path:
    """A station's own library: the tracks that are in the most playlists."""
    kept = dict(Counter(row["track_id"] for row in lines).most_common(SMALL_LIBRARY))
    with (path := Path(folder, songs.name)).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(lines[0]))
        writer.writeheader()
        writer.writerows(row for row in lines if row["track_id"] in kept)
    return path


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--method", default="default")
    arguments = parser.parse_args()
    songs = arguments.data_folder / PATHS["spotify_songs"]
    with songs.open(encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file))
    rows, results = {row["track_id"]: row for row in lines}, []
    with TemporaryDirectory() as folder:
        for path in (songs, _most_listed(songs, lines, folder)):
            engine = tunehelm.fit(path, method=arguments.method)
            for has_rules in (True, False):
                spins, seconds = schedule(engine, has_rules=has_rules)
                asked = [f"{len(engine.method.data.catalog):,}", "yes" if has_rules else "no"]
                played = [f"{len(spins):,}", f"{len({spin.id for spin in spins}):,}"]
                cost = f"{1000 * median(seconds):.0f} ms"
                results.append([*asked, *played, *check(spins, rows), cost])
    faults = ["Song too soon", "Artist too soon", "Album too soon", "Quota-hours missed"]
    headers = ["Library", "Rules", "Plays", "Distinct", *faults, "Clock error", "CPU an hour"]
    print(table(headers, results))


if __name__ == "__main__":
    main()
