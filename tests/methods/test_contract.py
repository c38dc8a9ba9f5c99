"""What every method must do. Each is fitted twice, since some take seconds."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from toys import DAY, NOW, dataset, track

from tunehelm.catalog.arrays import Ragged
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.engine import Engine
from tunehelm.errors import MissingDataError
from tunehelm.evaluation import Split
from tunehelm.methods import METHODS, method_class
from tunehelm.mixing.method import Context, Fitting
from tunehelm.mixing.request import MixRequest

SCENES, SCENE_SIZE = 5, 12
SIZE = SCENES * SCENE_SIZE
HIT, UNSEEN, BARE = 0, SIZE, SIZE + 1
EVERY_TRACK = np.arange(SIZE + 2)

# Any other method, a new one included, must find the scene.
BLIND_TO_HISTORY = {"random", "popular"}
KNOWS_ORDER = {"default", "gru", "rules", "markov"}


def walk(scene, start, length):
    return scene * SCENE_SIZE + (start + np.arange(length)) % SCENE_SIZE


@cache
def split():
    """Scenes that share no artist, genre, sound, list or listener. Every list walks round one."""
    rng = np.random.default_rng(0)
    sounds = rng.random((SCENES, len(ACOUSTIC_COLUMNS)))

    def of_scene(id, scene, artist):
        sound = sounds[scene] + rng.normal(0, 0.02, len(ACOUSTIC_COLUMNS))
        columns = dict(zip(ACOUSTIC_COLUMNS, sound.tolist(), strict=True))
        columns |= {"year": float(rng.integers(1980, 2020)), "popularity": 100 * rng.random()}
        return track(id, f"Artist {scene} {artist}", genres=[f"genre {scene}"], **columns)

    def ids(scene):
        return [f"t{row}" for row in walk(scene % SCENES, rng.integers(SCENE_SIZE), 8)]

    tracks = [of_scene(f"t{n}", n // SCENE_SIZE, n % 2) for n in range(SIZE)]
    tracks += [of_scene("unseen", 0, 0), track("bare")]
    playlists = [ids(number) for number in range(300)]
    sessions = [(f"fan {n % SCENES}", NOW + n * DAY, ids(n)) for n in range(50)]
    plays = {f"counted {n}": dict.fromkeys(ids(n), 2) for n in range(20)}
    plays["counted 0"][f"t{HIT}"] = 60
    plays["fan 0"] = {"t1": 3}
    return Split.of(dataset(tracks, playlists, sessions=sessions, plays=plays))


def with_another_test_part(split):
    data, held = split.data, split.held
    sequences, counts = data.sequences, data.play_counts
    tracks = np.where(held, UNSEEN, sequences.tracks.values).astype(np.int32)
    sequences = replace(
        sequences,
        tracks=Ragged(sequences.tracks.offsets, tracks),
        times=sequences.times + held * 100 * DAY,
    )
    # The counts of a listener who is tested may have been summed over the test part too.
    tested = counts.listeners == data.listeners.find("fan 0")
    counts = replace(counts, plays=counts.plays + 50 * tested.astype(np.float32))
    return Split.of(replace(data, sequences=sequences, play_counts=counts))


@cache
def fitted(name):
    return Engine.fit(split().train, name, seed=3)


def scores(method, history, allowed=EVERY_TRACK, **context):
    return method.scores(method.start(Context(np.array(history, int), **context)), allowed)


def best_unheard(name, count):
    """For a walk from each track: its scene, the track that comes next and the best guesses."""
    for scene, start in np.ndindex(SCENES, SCENE_SIZE):
        *history, following = walk(scene, start, 5)
        unheard = np.setdiff1d(np.arange(SIZE), history)
        found = scores(fitted(name).method, history, unheard)
        yield scene, following, unheard[np.argsort(-found)[:count]]


def files_of(engine, folder):
    engine.save(folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", [name for name in METHODS if name not in BLIND_TO_HISTORY])
def test_the_best_track_is_from_the_scene_of_the_history(name):
    right = [top // SCENE_SIZE == scene for scene, _, top in best_unheard(name, 1)]
    assert np.mean(right) >= 0.7  # chance is 8 in 56


@pytest.mark.parametrize("name", [name for name in METHODS if name in KNOWS_ORDER])
def test_the_best_track_is_the_one_that_always_follows(name):
    right = [top == following for _, following, top in best_unheard(name, 1)]
    assert np.mean(right) >= 0.8  # knowing only the scene gives 1 in 8


def test_popular_finds_the_hit():
    assert scores(fitted("popular").method, [30, 31]).argmax() == HIT


def test_random_finds_nothing():
    right = [top // SCENE_SIZE == scene for scene, _, top in best_unheard("random", 10)]
    assert np.mean(right) == pytest.approx(8 / 56, abs=0.05)


@pytest.mark.parametrize("name", METHODS)
class TestEveryMethod:
    @pytest.mark.parametrize(
        "history", [[], [UNSEEN], [BARE], [5, UNSEEN, BARE], [7] * 300], ids=lambda h: str(h[:3])
    )
    def test_any_history_gives_finite_scores(self, name, history):
        for allowed in (EVERY_TRACK, np.array([BARE]), np.array([3, 40, UNSEEN])):
            found = scores(fitted(name).method, history, allowed)
            assert found.shape == allowed.shape
            assert np.isfinite(found).all()

    @pytest.mark.parametrize("seeds", [[], ["unseen"], ["bare"], ["t3", "t4"]], ids=str)
    def test_any_seed_gives_a_whole_mix(self, name, seeds):
        mix = fitted(name).answer(MixRequest(seeds=seeds, length=6, seed=0))
        assert len({pick.id for pick in mix.tracks} - set(seeds)) == 6

    def test_advancing_leaves_the_old_state_as_it_was(self, name):
        method = fitted(name).method
        state = method.start(Context(np.array([1, 2])))
        before = method.scores(state, EVERY_TRACK).copy()
        for outcome in ("finish", "skip", "like", "dislike"):
            after = method.scores(method.advance(state, 30, outcome), EVERY_TRACK)
            assert np.isfinite(after).all()
        np.testing.assert_array_equal(method.scores(state, EVERY_TRACK), before)

    def test_a_saved_model_answers_the_same(self, name, tmp_path):
        engine = fitted(name)
        engine.save(tmp_path)
        loaded = Engine.load(tmp_path)
        fan = {"listener": split().data.listeners.find("fan 1"), "time": NOW + 60 * DAY}
        for history, context in [([], {}), ([1, 2, 3], {}), ([UNSEEN], {}), ([13, 14], fan)]:
            np.testing.assert_array_equal(
                scores(loaded.method, history, **context), scores(engine.method, history, **context)
            )
        request = MixRequest(seeds=["t20"], length=5, seed=1)
        assert loaded.answer(request) == engine.answer(request)

    def test_the_same_seed_gives_the_same_model_whatever_the_test_part(self, name, tmp_path):
        changed = with_another_test_part(split())
        assert (changed.targets != split().targets).all()
        again = Engine.fit(changed.train, name, seed=3)
        assert files_of(again, tmp_path / "again") == files_of(fitted(name), tmp_path / "first")


@pytest.mark.parametrize("name", [name for name in METHODS if name not in ("default", "random")])
def test_with_only_titles_a_baseline_says_what_to_import(name):
    with pytest.raises(MissingDataError, match=r"[Ii]mport"):
        method_class(name).fit(dataset([track("a"), track("b")]), Fitting())
