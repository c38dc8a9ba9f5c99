"""Latency, throughput and memory of `tunehelm serve`, with the clients on the same machine.

python benchmarks/serving.py DATA_FOLDER [--home DIR] [--sessions N] [--workers N...]
"""

import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, urlsplit

import numpy as np
from public_data import PATHS, parser_of
from tables import table

from tunehelm import Library
from tunehelm.web.team import REPORT_SECONDS

COMMAND = [sys.executable, "-m", "tunehelm"]
CALLS, CLIENTS, LOAD_SECONDS = 300, 50, 15
STEPS_A_RADIO, SKIPPED_SHARE = 30, 0.3


class Client:
    """One listener on one connection. The standard library's client takes the least CPU."""

    def __init__(self, port: int, secret: str, seeds: list[dict[str, Any]]) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self._headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
        self._seeds, self._random = seeds, random.Random(secret)
        self._radio: dict[str, Any] = {}

    def fetch(self, path: str, body: object = None) -> bytes:
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self._connection.request(method, f"/v1/{path}", sent, self._headers)
        reply = self._connection.getresponse()
        content = reply.read()
        if reply.status >= 300:
            raise SystemExit(f"{method} {path} got {reply.status}: {content!r}")
        return content

    def call(self, path: str, body: object = None) -> Any:
        return json.loads(self.fetch(path, body))

    def seeds(self) -> dict[str, list[str]]:
        return {"seeds": [self._random.choice(self._seeds)["id"]]}

    def search(self) -> None:
        track = self._random.choice(self._seeds)
        name = " ".join([*track["artists"], track["title"]])
        self.call(f"search?q={quote(name[: self._random.randint(1, len(name))])}")

    def start_radio(self) -> None:
        self._radio = self.call("radio", self.seeds())

    def step(self, upcoming: int = 0) -> None:
        """Feedback on the track that is playing, and the next track."""
        skipped = self._random.random() < SKIPPED_SHARE
        feedback = {
            "track_id": self._radio["current"]["id"],
            "outcome": "skip" if skipped else "finish",
            "ms_played": 20_000 if skipped else 200_000,
            "key": str(self._random.random()),
            "advance": True,
        }
        self._radio = self.call(f"radio/{self._radio['id']}/feedback?upcoming={upcoming}", feedback)

    def gauge(self, name: str) -> float:
        """Summed over the workers, once each has reported."""
        time.sleep(1.5 * REPORT_SECONDS)
        text = self.fetch("metrics").decode()
        return sum(map(float, re.findall(rf"^{name}\S* (\S+)", text, re.MULTILINE)))

    def hang_up(self) -> None:
        """The next request opens a new connection, which any worker may take."""
        self._connection.close()


@contextmanager
def serving(home: Path, workers: int) -> Iterator[int]:
    """The port of a server in another process."""
    command = [*COMMAND, "serve", "--home", str(home), "--port", "0", "--workers", str(workers)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield urlsplit(server.stdout.readline()).port
        finally:
            server.terminate()


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def latencies(client: Client) -> str:
    calls = {
        "Search, as it is typed": client.search,
        "A mix of 20": lambda: client.call("mix", client.seeds()),
        "The next 50": lambda: client.call("next", client.seeds() | {"top": 50}),
        "Start a radio": client.start_radio,
        "Feedback and the next track": client.step,
        "The same, with a queue of 6": lambda: client.step(6),
    }
    rows = []
    for name, call in calls.items():
        times = []
        for number in range(CALLS):
            if number % STEPS_A_RADIO == 0:
                client.start_radio()
            times.append(milliseconds(call))
        rows.append([name, *(f"{it:.1f} ms" for it in np.percentile(times, [50, 95]))])
    return table(["One client", "Median", "95th percentile"], rows)


def throughput(clients: list[Client], *, reconnect: bool) -> str:
    def listen(client: Client) -> list[float]:
        times = []
        while time.perf_counter() < start + LOAD_SECONDS:
            if reconnect:
                client.hang_up()
            times.append(milliseconds(client.step))
        return times

    with ThreadPoolExecutor(len(clients)) as pool:
        list(pool.map(Client.start_radio, clients))
    cpu, start = clients[0].gauge("process_cpu_seconds_total"), time.perf_counter()
    with ThreadPoolExecutor(len(clients)) as pool:
        times = np.concatenate(list(pool.map(listen, clients)))
    rate = len(times) / (time.perf_counter() - start)
    cpu = clients[0].gauge("process_cpu_seconds_total") - cpu
    return (
        f"{len(clients)} clients with no pause{', a connection for each step' * reconnect}: "
        f"{rate:.0f} radio steps a second with no error, "
        f"{np.percentile(times, 95):.0f} ms at the 95th percentile, and "
        f"{1000 * cpu / len(times):.1f} ms of the server's CPU a step."
    )


def memory(clients: list[Client], sessions: int) -> str:
    """Each session is started, takes one step, and is left open."""
    rows = []
    for number in range(1, sessions + 1):
        client = clients[number % len(clients)]
        client.start_radio()
        client.step()
        if number % (sessions // 5) == 0:
            megabytes = client.gauge("process_resident_memory_bytes") / 1e6
            rows.append([f"{number:,}", f"{megabytes:.0f} MB"])
    return table(["Sessions", "The server's resident memory"], rows)


def measure(home: Path, data: Path, sessions: int, workers: list[int]) -> Iterator[str]:
    with Library.open(home) as library:
        if not library.has_model():
            library.import_path(data)
        library.refresh()
        seeds = [pick.model_dump() for pick in library.next(top=5000).tracks]
        tokens = [library.create_token(f"listener {number}") for number in range(CLIENTS)]
    for count in workers:
        with serving(home, count) as port:
            yield f"With --workers {count}"
            clients = [Client(port, token.secret, seeds) for token in tokens]
            yield latencies(clients[0])
            yield throughput(clients, reconnect=False)
            yield throughput(clients, reconnect=True)
            if sessions and count == workers[0]:
                yield memory(clients, sessions)


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--home", type=Path, help="keeps the model for the next run")
    parser.add_argument("--sessions", type=int, default=10_000, help="0, or 5 or more")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        data = options.data_folder / PATHS["yes_complete"]
        for result in measure(
            options.home or Path(scratch), data, options.sessions, options.workers
        ):
            print(result, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
