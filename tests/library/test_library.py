import subprocess
import sys

import pandas as pd
import pytest
from homes import RING, ring_home, ring_playlists, ring_tracks
from toys import ids_of, ring

import tunehelm
from tunehelm import Engine, InputError, Library, MixRequest, NextRequest, Steer
from tunehelm.mixing.queries import Queries


class Echo(Queries):
    def answer(self, request):
        return request


def test_import_train_mix(tmp_path):
    with Library.open(ring_home(tmp_path)) as library:
        library.train("markov")
        mix = library.mix(["t1"], length=4, steer=Steer(smooth=0), method="markov", seed=0)
        assert ids_of(mix) == ["t2", "t3", "t4", "t5"]
        status = library.status()
    assert (status.tracks, status.playlists, status.plays) == (RING, RING, 0)


def test_an_empty_home_names_the_next_step_and_stays_empty(tmp_path):
    with Library.open(tmp_path / "home") as library:
        for use in (library.mix, library.next, library.train, lambda: list(library.batch([{}]))):
            with pytest.raises(InputError, match="tunehelm import"):
                use()
        assert library.status().tracks == 0
    assert list(tmp_path.iterdir()) == []


def test_fit_from_a_frame_and_parquet_then_save_and_load(tmp_path):
    pd.DataFrame(ring_playlists()).to_parquet(tmp_path / "playlists.parquet")
    engine = tunehelm.fit(
        tracks=pd.DataFrame(ring_tracks()),
        playlists=tmp_path / "playlists.parquet",
        method="markov",
    )
    assert ids_of(engine.next(["t29"], top=1)) == ["t0"]
    engine.save(tmp_path / "model")
    assert Engine.load(tmp_path / "model").mix("t7", seed=5) == engine.mix("t7", seed=5)


def test_an_engine_can_be_saved_over_the_folder_that_it_was_loaded_from(tmp_path):
    Engine.fit(ring(), "markov").save(tmp_path)
    loaded = Engine.load(tmp_path)
    loaded.save(tmp_path)
    assert ids_of(loaded.next("t1", top=1)) == ids_of(Engine.load(tmp_path).next("t1", top=1))


def test_an_engine_does_not_answer_for_another_method():
    with pytest.raises(InputError, match="fitted as 'markov'"):
        Engine.fit(ring(), "markov").next("t1", method="popular")


def test_a_batch_request_is_laid_over_the_defaults():
    defaults = MixRequest(length=5, listener="ana", steer=Steer(popular=1, recent=1))
    lines = ['{"minutes": 30, "steer": {"recent": -1}}', {"listener": None, "length": 2}]
    first, second = (
        answer.model_dump(exclude_unset=True) for answer in Echo().batch(lines, defaults)
    )
    assert first == {"minutes": 30, "listener": "ana", "steer": {"popular": 1, "recent": -1}}
    assert second == {"length": 2, "listener": "ana", "steer": {"popular": 1, "recent": 1}}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{seeds}", "not JSON"),
        (b'{"seeds": ["\xff"]}', "not JSON"),
        pytest.param("[" * 100_000, "not JSON", id="deep"),
        ('["t1"]', "must be an object"),
        ('{"top": 0}', "top must be"),
        ('{"length": 3}', "no field 'length'"),
    ],
)
def test_a_bad_batch_request_yields_its_error_and_the_rest_go_on(line, cause):
    error, answer = Echo().batch([line, b'\xef\xbb\xbf{"top": 3}\r\n'], NextRequest())
    assert isinstance(error, InputError)
    assert cause in str(error)
    assert answer == NextRequest(top=3)


def test_every_public_name_resolves_and_none_is_imported_early():
    assert [getattr(tunehelm, name).__name__ for name in tunehelm.__all__] == tunehelm.__all__
    code = "import sys, tunehelm; print({'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
