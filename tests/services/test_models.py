import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from homes import RING, add_track, ring_home, ring_playlists, write_table
from toys import ids_of

from tunehelm import Engine, InputError, Library, MissingDataError
from tunehelm.errors import NotReadyError
from tunehelm.methods import method_class
from tunehelm.services import models_age


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    return ring_home(tmp_path_factory.mktemp("imported"))


@pytest.fixture
def home(imported, tmp_path):
    return shutil.copytree(imported, tmp_path / "home")


@pytest.fixture
def calls(monkeypatch):
    """The names of the slow steps, as they are taken."""
    taken = []

    def record(name):
        real = getattr(Engine, name)

        def recorded(*arguments, **keywords):
            taken.append(name)
            return real(*arguments, **keywords)

        monkeypatch.setattr(Engine, name, recorded)

    record("fit")
    record("laid_over")
    return taken


def ranking(home, method="markov"):
    with Library.open(home) as library:
        return ids_of(library.next("t3", top=100, method=method))


def train(home, method="markov", **keywords):
    with Library.open(home) as library:
        library.train(method, **keywords)


def folders(home, method="markov"):
    return [path for path in (home / "models" / method).iterdir() if path.is_dir()]


def test_the_first_query_trains_once_and_says_so(home, calls, caplog):
    assert ranking(home)[0] == ranking(home)[0] == "t4"
    assert calls == ["fit"]
    assert caplog.text.count("There is no markov model yet") == 1


def test_methods_live_side_by_side(home):
    train(home, "markov", seed=3)
    train(home, "popular")
    models = Library.open(home).status().models
    assert {(model.method, model.seed) for model in models} == {("markov", 3), ("popular", 0)}


def test_a_change_is_laid_over_once_and_the_old_folder_goes(home, calls):
    train(home)
    [old] = folders(home)
    add_track(home, "new")
    assert "new" in ranking(home)
    assert "new" in ranking(home)
    assert calls == ["fit", "laid_over"]
    [current] = folders(home)
    assert current != old


def test_a_large_model_is_laid_over_only_by_refresh_or_for_a_new_seed(
    home, calls, caplog, monkeypatch
):
    monkeypatch.setattr(models_age, "MOST_ENTRIES_AT_ONCE", 0)
    train(home)
    add_track(home, "new")
    assert "new" not in ranking(home)
    assert "tunehelm refresh" in caplog.text
    with Library.open(home) as library:
        library.refresh("markov")
        assert "new" in ranking(home)
        add_track(home, "newer")
        assert library.radio("newer", method="markov").next()
        add_track(home, "newest")
        assert library.mix("newest", method="markov").tracks
    assert calls == ["fit", *["laid_over"] * 3]


def test_an_import_that_changes_nothing_costs_the_model_nothing(home, calls):
    add_track(home, "new")
    train(home)
    add_track(home, "new")
    ranking(home)
    assert calls == ["fit"]


def test_status_calls_a_model_stale_until_it_is_trained_again(home, monkeypatch):
    def keeps_its_weights(self, data, fitting):
        return self.fit(data, fitting)

    monkeypatch.setattr(method_class("markov"), "laid_over", keeps_its_weights)
    train(home)
    train(home, "popular")
    add_track(home, "new")
    ranking(home)
    stale = {model.method: model.stale for model in Library.open(home).status().models}
    assert stale == {"markov": True, "popular": False}
    train(home)
    assert not any(model.stale for model in Library.open(home).status().models)


def test_an_open_library_stays_warm_and_follows_other_commands(home, monkeypatch):
    with Library.open(home) as library:
        library.train("random")
        before = ids_of(library.next("t3", top=100, method="random"))
        with monkeypatch.context() as patch:
            patch.delattr(Engine, "load")
            assert ids_of(library.next("t3", top=100, method="random")) == before
        train(home, "random", seed=1)
        after = ids_of(library.next("t3", top=100, method="random"))
        assert after == ranking(home, "random") != before
        add_track(home, "new")
        assert "new" in ids_of(library.next("t3", top=100, method="random"))


def test_an_engine_outlives_its_folder(home):
    engine = Library.open(home).train("markov")
    train(home)
    assert ids_of(engine.next("t3", top=1)) == ["t4"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "manifest.json").write_text("{"),
        lambda folder: (folder / "manifest.json").write_text("[]"),
        lambda folder: (folder / "manifest.json").write_text('{"format": 0}'),
        lambda folder: (folder / "0.npy").write_bytes(b""),
        lambda folder: (folder / "0.npy").write_bytes((folder / "0.npy").read_bytes()[:-8]),
        lambda folder: (folder / "1.npy").unlink(),
        lambda folder: (folder.parent / "current").write_bytes(b"\0\xff"),
        shutil.rmtree,
    ],
)
def test_a_damaged_model_is_rebuilt(home, damage, caplog):
    train(home)
    damage(*folders(home))
    assert ranking(home)[0] == "t4"
    assert "damaged" in caplog.text
    assert len(folders(home)) == 1


def test_an_interrupted_save_leaves_the_old_model_in_use(home, monkeypatch):
    def interrupted(self, folder, **about):
        folder.mkdir()
        raise KeyboardInterrupt

    train(home)
    before = folders(home)
    monkeypatch.setattr(Engine, "save", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(home)
    assert folders(home) == before
    assert ranking(home)[0] == "t4"


def test_a_folder_left_by_a_killed_command_is_swept(home):
    (home / "models/markov/half-written").mkdir(parents=True)
    train(home)
    assert not (home / "models/markov/half-written").exists()


def test_first_queries_at_once_share_one_fit(home, calls):
    with ThreadPoolExecutor(4) as pool:
        assert [ids[0] for ids in pool.map(ranking, [home] * 4)] == ["t4"] * 4
    assert calls == ["fit"]


def test_queries_survive_models_being_replaced_under_them(home, calls):
    train(home)
    with ThreadPoolExecutor(3) as pool:
        jobs = [pool.submit(job, home) for job in [train, ranking, ranking] * 8]
    assert {job.result()[0] for job in jobs if job.result()} == {"t4"}
    assert calls == ["fit"] * 9
    assert len(folders(home)) == 1


def test_a_query_does_not_wait_for_training_and_neither_undoes_the_other(home, monkeypatch):
    train(home)
    started, may_finish, fit = Event(), Event(), Engine.fit

    def slow_fit(*arguments, **keywords):
        started.set()
        assert may_finish.wait(60)
        return fit(*arguments, **keywords)

    monkeypatch.setattr(Engine, "fit", slow_fit)
    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(train, home, seed=7)
        assert started.wait(60)
        add_track(home, "new")
        assert len(ranking(home)) == RING + 1
        may_finish.set()
        training.result()
    assert len(ranking(home)) == RING + 1
    assert [model.seed for model in Library.open(home).status().models] == [7]


def test_a_method_name_is_never_taken_for_a_path(home):
    with pytest.raises(InputError, match="No method is named"):
        ranking(home, "../elsewhere")
    assert not (home / "elsewhere").exists()


def test_a_fit_that_lacks_data_is_not_repeated_until_the_store_changes(home, calls, monkeypatch):
    def lacking(data, fitting):
        raise MissingDataError("No sound.")

    with Library.open(home) as library:
        with monkeypatch.context() as patch:
            patch.setattr(method_class("markov"), "fit", lacking)
            assert list(map(str, library.batch([{"method": "markov"}] * 3))) == ["No sound."] * 3
        assert calls == ["fit"]
        add_track(home, "new")
        assert library.mix(method="markov").tracks


def test_a_home_with_no_named_tracks_trains_nothing(tmp_path):
    with Library.open(tmp_path / "home") as library:
        library.import_path(write_table(tmp_path / "playlists.csv", ring_playlists()))
        with pytest.raises(InputError, match="no named tracks"):
            library.mix()
    assert not (tmp_path / "home/models").exists()


def test_an_import_that_outgrows_the_model_trains_it_again(home, calls, tmp_path):
    train(home, "default")
    add_track(home, "new")
    assert calls == ["fit"]
    rows = [{"track_id": f"n{n}", "title": f"New {n}", "artist": "N"} for n in range(RING // 5)]
    with Library.open(home) as library:
        assert library.is_due()
        library.import_path(write_table(tmp_path / "more.csv", rows))
        assert calls == ["fit", "fit"]
        assert not library.is_due()


def test_a_week_old_model_is_trained_again_only_if_something_is_new(home, calls, monkeypatch):
    with monkeypatch.context() as long_ago:
        long_ago.setattr("time.time", lambda: 1e9)
        train(home)
    with Library.open(home) as library:
        assert not library.is_due("markov")
        radio = library.radio(method="markov")
        radio.feedback(radio.next().id, "finish")
        assert library.is_due("markov")
        library.refresh("markov")
        assert calls == ["fit", "fit"]


def test_a_library_that_never_waits_answers_from_the_model_that_it_has(home, calls):
    with Library.open(home) as library:
        library.never_wait()
        with pytest.raises(NotReadyError):
            library.next(method="markov")
        library.refresh("markov")
        add_track(home, "new")
        assert "new" not in ids_of(library.next(top=100, method="markov"))
        library.refresh("markov")
        assert "new" in ids_of(library.next(top=100, method="markov"))
        assert calls == ["fit", "laid_over"]
