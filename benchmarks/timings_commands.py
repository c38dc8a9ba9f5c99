"""The commands' rows of `timings.py`."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from costs import median_of
from timings_bench import Bench, Rows

BATCH_LINES, RADIO_TRACKS, CASES = 100, 20, 100
TABLES = "tracks.csv", "playlists.csv", "listens.csv"


def simulate(bench: Bench) -> Rows:
    from simulated_service import write_tables  # DuckDB would count in every command's peak

    if not (bench.folder / "tables.json").exists():
        write_tables(bench.folder, bench.size)
    yield from ()


def importing(bench: Bench) -> Rows:
    shutil.rmtree(bench.home, ignore_errors=True)
    yield "`import`", bench.command("import", *(bench.folder / name for name in TABLES))


def training(bench: Bench) -> Rows:
    yield "`train`", bench.command("train", "--method", bench.method)


def queries(bench: Bench) -> Rows:
    """Each is the median of three."""
    method, batch = ("--method", bench.method), bench.folder / "batch.jsonl"
    lines = (json.dumps({"seeds": bench.ids(30)}) for _ in range(BATCH_LINES))
    batch.write_text("\n".join(lines), encoding="utf-8")
    commands: dict[str, Callable[[], list[object]]] = {
        "`mix` of ids": lambda: ["mix", *bench.ids(), *method],
        "`mix` of words": lambda: ["mix", bench.words(), *method],
        "`mix --listener`": lambda: ["mix", "--listener", bench.listener(), *method],
        "`next`": lambda: ["next", *bench.ids(), *method],
        "`similar`": lambda: ["similar", *bench.ids(1), *method],
        "`reorder` of 50": lambda: ["reorder", *bench.ids(50), *method],
        "`daily`": lambda: ["daily", "--listener", bench.listener(), *method],
        "`status`": lambda: ["status"],
        "`matches`": lambda: ["matches"],
        "`matches show`": lambda: ["matches", "show", bench.words()],
        "`saved`": lambda: ["saved"],
        "`token`": lambda: ["token", bench.listener()],
        "`ban`": lambda: ["ban", *bench.ids(1), "--listener", "u0"],
    }
    for name, words in commands.items():
        yield name, median_of(3, lambda words=words: bench.command(*words()))
    yield f"`next --batch` of {BATCH_LINES}", bench.command("next", "--batch", batch, *method)
    radio = "radio", *bench.ids(1), "--no-audio", *method
    yield f"`radio`, {RADIO_TRACKS} tracks", bench.command(*radio, typed="finish\n" * RADIO_TRACKS)


def keeping(bench: Bench) -> Rows:
    with TemporaryDirectory(dir=bench.folder) as scratch:
        backup, copy = Path(scratch, "backup.zip"), Path(scratch, "copy")
        yield "`export`", bench.command("export", Path(scratch, "export"))
        yield "`backup`", bench.command("backup", backup)
        yield "`restore`", bench.command("restore", backup, home=copy)
        yield "`forget` a listener", bench.command("forget", "--listener", "u1", "--yes", home=copy)
    evaluate = "evaluate", "--method", "popular", "--cases", CASES
    yield f"`evaluate`: `popular`, {CASES} cases", bench.command(*evaluate)


def changes(bench: Bench) -> Rows:
    new, table = uuid4().hex, bench.folder / "new.csv"
    rows = [f"{new},{id_},," for id_ in bench.ids(20)] + [f"{new},{new},New Song,New Band"]
    table.write_text("\n".join(["playlist_id,track_id,title,artist", *rows]), encoding="utf-8")
    seeds = bench.ids()
    yield "`import` of a playlist with a new track", bench.command("import", table)
    yield "The first `mix` after it", bench.command("mix", *seeds, "--method", bench.method)
    table.write_text(f"track_id,title,artist\n{new},Newer Song,New Band", encoding="utf-8")
    bench.command("import", table)  # a small model has already taken in the first change
    yield "`refresh` after a change", bench.command("refresh")
