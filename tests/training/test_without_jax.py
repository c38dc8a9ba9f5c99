"""A machine where JAX is missing, or refuses the CPU."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import pytest
from scenes import scene_library, scene_of

from tunehelm import Engine
from tunehelm.errors import MissingDataError

data = scene_library()
seed = data.catalog.ids[0]
mix = Engine.fit(data).mix([seed], length=20, seed=0)
assert sum(scene_of(pick.id) == scene_of(seed) for pick in mix.tracks) >= 18
assert any("JAX did not load" in note for note in mix.notes)
for method in "kgrl", "gru", "pgpr":
    with pytest.raises(MissingDataError, match="needs JAX"):
        Engine.fit(data, method)
"""


@pytest.mark.parametrize("error", ["ModuleNotFoundError", "RuntimeError"])
def test_the_default_engine_mixes_from_counts_and_tags_and_says_so(tmp_path, error):
    (tmp_path / "jax.py").write_text(f"raise {error}('no AVX')")
    paths = os.pathsep.join(map(str, [tmp_path, Path(__file__).parents[1]]))
    subprocess.run(
        [sys.executable, "-c", PROGRAM], env=os.environ | {"PYTHONPATH": paths}, check=True
    )
