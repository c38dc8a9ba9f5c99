"""Mixes by sound: from an untagged folder, along journeys and curves, and reordered."""

import csv
import itertools
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from public_data import load, parser_of
from scipy.stats import spearmanr
from tables import table

from tunehelm import Engine, Library, Steer
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.sounds import NAMED, RECORD, TIMBRES, Sounds
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.mixing import tour
from tunehelm.mixing.curves import SHAPES
from tunehelm.mixing.reordering import COST_STEPS, Entry, reordered
from tunehelm.model.sound_space import sound_directions, sound_points
from tunehelm.model.sound_vectors import TIMBRE_UNITS

LENGTH, TRIALS = 20, 100


def copy_without_tags(source: Path, target: Path) -> None:
    with av.open(str(source)) as given, av.open(str(target), "w") as copy:
        stream = copy.add_stream_from_template(given.streams.audio[0])
        for packet in given.demux(audio=0):
            if packet.dts is not None:
                packet.stream = stream
                copy.mux(packet)


def untagged_folder(audio: Path, scratch: Path) -> Iterator[str]:
    """The engine never sees a clip's package: the copies lie in one folder, under numbers."""
    with (audio / "tracks.csv").open(encoding="utf-8") as file:
        clips = list(csv.DictReader(file))
    rng, package_of = np.random.default_rng(0), {}
    (scratch / "music").mkdir()
    for number, place in enumerate(rng.permutation(len(clips))):
        package_of[f"clip{number}.ogg"] = clips[place]["package"]
        copy_without_tags(audio / clips[place]["file"], scratch / "music" / f"clip{number}.ogg")
    with Library.open(scratch / "home") as library:
        library.import_path(scratch / "music")
        library.analyze()
        data = library.train().method.data
        ids, directions = list(data.catalog.ids), sound_directions(data)
        packages = np.array([package_of[Path(path).name] for path in data.catalog.paths])
        assert not len(data.catalog.artists) and not len(data.catalog.genres)

        def row(name: str, make) -> list[str]:
            lists = [[ids.index(id) for id in make(seed, id)] for seed, id in enumerate(ids)]
            firsts, seconds = np.array([p for rows in lists for p in itertools.pairwise(rows)]).T
            cosine = (directions[firsts] * directions[seconds]).sum(1).mean()
            return [name, f"{cosine:.2f}", f"{np.mean(packages[firsts] == packages[seconds]):.0%}"]

        def shuffle(seed: int, id: str) -> list[str]:
            return np.random.default_rng(seed).permutation(ids)[: LENGTH + 1].tolist()

        def mix(seed: int, *seeds: str, **fields) -> list[str]:
            return [*seeds, *(pick.id for pick in library.mix(seeds, seed=seed, **fields).tracks)]

        makers = {
            "A shuffle": shuffle,
            "`mix`": lambda seed, id: mix(seed),
            "`mix TRACK`": mix,
            "`mix TRACK --smooth 1`": lambda seed, id: mix(seed, id, steer=Steer(smooth=1)),
            "`reorder` of the shuffle": lambda *given: [
                pick.id for pick in library.reorder(shuffle(*given)).tracks
            ],
        }
        yield f"{len(ids)} clips with no tags and no history; {len(ids)} lists of each kind"
        header = ["List", "Neighbours' cosine", "Neighbours from one package"]
        yield table(header, [row(*maker) for maker in makers.items()])


def timed(ask, *seeds, **fields):
    started = time.process_time()
    result = ask(*seeds, **fields)
    return result, 1000 * (time.process_time() - started)


def courses(engine: Engine) -> Iterator[str]:
    data, rng = engine.method.data, np.random.default_rng(0)
    ids, directions = data.catalog.ids, sound_directions(data)
    plain = [row for row in data.catalog.offered if not any(k[row] for k in data.kinds.values())]
    pairs = rng.choice(plain, (TRIALS, 2), replace=False)
    rows = []
    for name, toward in ("`mix A`", False), ("`mix A --toward B`", True):
        found = []
        for seed, (start, end) in enumerate(pairs):
            mix, spent = timed(
                engine.mix, ids[start], seed=seed, toward=ids[end] if toward else None
            )
            way = directions[[start, *(ids.find(pick.id) for pick in mix.tracks)]]
            steady = spearmanr(np.arange(len(way)), way @ directions[end]).statistic
            found.append([steady, (way[1:] * way[:-1]).sum(1).mean(), spent])
        steady, smooth, spent = np.mean(found, 0)
        rows.append([name, f"{steady:.2f}", f"{smooth:.2f}", f"{spent:.0f}"])
    yield table(
        ["Request", "Likeness to B against place (Spearman)", "Neighbours' cosine", "CPU ms"], rows
    )
    rows = []
    for curve, points in SHAPES.items():
        wanted = np.interp(np.linspace(0, 1, LENGTH), np.linspace(0, 1, len(points)), points)
        mixes = [timed(engine.mix, ids[start], seed=0, curve=curve) for start, _ in pairs]
        energies = np.array([[pick.energy for pick in mix.tracks] for mix, _ in mixes])
        spent = np.mean([spent for _, spent in mixes])
        rows.append([f"`{curve}`", f"{np.abs(energies - wanted).mean():.3f}", f"{spent:.0f}"])
    yield table(["Curve", "Mean miss in energy (0 to 1)", "CPU ms"], rows)
    spent = np.mean([timed(engine.similar, ids[start])[1] for start, _ in pairs])
    yield f"`similar` takes {spent:.0f} ms of CPU."


def half_analysed(data: Dataset, in_both: float) -> Dataset:
    """Simulated: half the tracks lose their columns, and get a noisy linear map of them instead."""
    rng, catalog = np.random.default_rng(0), data.catalog
    draws = rng.random(len(catalog))
    lost, analysed = draws < 0.5, draws < 0.5 + in_both
    points, records = sound_points(data)[analysed], np.zeros(analysed.sum(), RECORD)
    timbre = points @ np.linalg.qr(rng.standard_normal((TIMBRES, points.shape[1])))[0].T
    timbre = TIMBRE_UNITS * (timbre + rng.normal(0, 0.2, timbre.shape))
    for field in "body", "starts", "ends":
        records[field][:, :TIMBRES] = timbre
    for name in "tempo", "loudness":
        records["named"][:, NAMED.index(name)] = catalog.numbers[name][analysed]
    numbers = catalog.numbers | {
        name: np.where(lost, np.nan, catalog.numbers[name])
        for name in (*ACOUSTIC_COLUMNS, "loudness")
    }
    sounds = Sounds.of(records, np.where(analysed, analysed.cumsum() - 1, -1), np.zeros_like(lost))
    return replace(data, catalog=replace(catalog, numbers=numbers), sounds=sounds)


def two_sources(engine: Engine) -> Iterator[str]:
    data, rows = engine.method.data, []
    ids, directions = data.catalog.ids, sound_directions(data)
    seeds = np.random.default_rng(0).choice(data.catalog.offered, TRIALS // 2)
    for name, in_both in ("Half and half", 0), ("The same, with 1% in both", 0.01):
        mixed = engine.laid_over(half_analysed(data, in_both))
        stated = np.isfinite(mixed.method.data.catalog.numbers["energy"])
        for smooth in 0, 0.5, 1:
            mixes = [mixed.mix(ids[seed], seed=0, steer=Steer(smooth=smooth)) for seed in seeds]
            tracks = np.array([[ids.find(pick.id) for pick in mix.tracks] for mix in mixes])
            cosines = (directions[tracks[:, 1:]] * directions[tracks[:, :-1]]).sum(-1)
            across = stated[tracks[:, 1:]] != stated[tracks[:, :-1]]
            within = f"{cosines[~across].mean():.2f}"
            rows.append(
                [name, f"{smooth}", f"{across.mean():.0%}", within, f"{cosines[across].mean():.2f}"]
            )
    header = [
        "Simulated library",
        "`smooth`",
        "Joins across sources",
        "True cosine within",
        "Across",
    ]
    yield table(header, rows)


def reordering(engine: Engine) -> Iterator[str]:
    data, rng = engine.method.data, np.random.default_rng(0)
    directions, rows, excess = sound_directions(data), [], []
    for size in 20, 200, 3000, 10_000:
        tracks = rng.choice(len(directions), size, replace=False)
        mix, spent = timed(reordered, engine.method, [Entry(track) for track in tracks])
        before = (directions[tracks[1:]] * directions[tracks[:-1]]).sum(1).mean()
        after = np.mean([pick.score for pick in mix.tracks[1:]])
        rows.append([f"{size:,}", f"{before:.2f}", f"{after:.2f}", f"{spent / 1000:.2f}"])
    yield table(["Tracks", "Neighbours' cosine, shuffled", "Reordered", "CPU s"], rows)
    size = tour.MOST_EXACT + 2
    for _ in range(TRIALS):
        some = directions[rng.choice(len(directions), size, replace=False)]
        costs = (COST_STEPS * (1 - some @ some.T)).astype(np.int16)
        orders = tour.cheapest_order(costs), tour.cheapest_order(costs, most_exact=size)
        searched, exact = (costs[order[:-1], order[1:]].sum() for order in orders)
        excess.append(searched / exact - 1)
    yield (
        f"On {TRIALS} lists of {size}, the search finds the exact optimum {excess.count(0)} times, "
        f"and is {max(excess):.1%} above it at worst."
    )


def run(data_folder: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from untagged_folder(data_folder / "audio", Path(scratch))
    engine = Engine.fit(load(data_folder, "spotify_songs"))
    yield from courses(engine)
    yield from two_sources(engine)
    yield from reordering(engine)


if __name__ == "__main__":
    for block in run(parser_of(__doc__).parse_args().data_folder):
        print(block, end="\n\n", flush=True)
