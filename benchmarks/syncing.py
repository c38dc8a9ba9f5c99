"""Time and memory of `tunehelm sync` against a simulated server, on loopback.

python benchmarks/syncing.py [--tracks 50000] [--kind subsonic]
"""

import argparse
import json
import os
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from costs import run

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from fake_players import USER, Fake, FakeJellyfin, FakePlex, FakeSubsonic, serving, songs

FAKES = {fake.kind: fake for fake in (FakeSubsonic, FakeJellyfin, FakePlex)}
YEAR_SECONDS = 365 * 86_400


def simulate(kind: str, tracks: int) -> Fake:
    """Two tracks in five have been played, one in twenty is starred, and there are 100 lists."""
    fake, rng = FAKES[kind](songs(tracks)), random.Random(0)
    ids, account = [song.id for song in fake.songs], fake.accounts[USER]
    for id_ in rng.sample(ids, 2 * tracks // 5):
        account.plays[id_] = [int(time.time()) - rng.randrange(YEAR_SECONDS) for _ in range(3)]
    account.starred = set(rng.sample(ids, tracks // 20))
    for number in range(100):
        fake.add_list(f"List {number}", rng.sample(ids, min(50, tracks)))
    return fake


def change_every_id(fake: Fake) -> None:
    account = fake.accounts[USER]
    for song in fake.songs:
        song.id += "x"
    for playlist in fake.lists.values():
        playlist.songs = [f"{id_}x" for id_ in playlist.songs]
    account.starred = {f"{id_}x" for id_ in account.starred}
    account.plays = {f"{id_}x": times for id_, times in account.plays.items()}


def measure(step: str, home: Path) -> None:
    cost, summary = run(home, "sync", "--json")
    [synced] = json.loads(summary)["connections"]
    news = {kind: it["added"] + it["updated"] for kind, it in synced["counts"].items()}
    print(f"{step:<18}{cost}  new or changed: {synced['error'] or news}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, default=50_000)
    parser.add_argument("--kind", choices=FAKES, default="subsonic")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, serving(simulate(options.kind, options.tracks)) as fake:
        home, os.environ["TUNEHELM_PASSWORD"] = Path(scratch), fake.secret
        run(home, "connect", fake.kind, fake.url, "--user", USER)
        measure("first sync", home)
        measure("second sync", home)
        change_every_id(fake)
        measure("every id changed", home)


if __name__ == "__main__":
    main()
