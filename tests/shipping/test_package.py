"""`.ci/installs.py` goes further, and installs it."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tunehelm import extras
from tunehelm.web.address import PORT

ROOT = Path(__file__).parents[2]
SOURCES = [it for it in (ROOT / "src").rglob("*") if it.is_file() and it.suffix != ".pyc"]


def test_the_wheel_holds_every_module_and_data_file(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {path.relative_to(ROOT / "src").as_posix() for path in SOURCES}
    assert {"tunehelm/web/static/index.html", "tunehelm/evaluation/page.html"} <= held


def test_no_import_depends_on_what_only_the_tests_install():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    optional = project["optional-dependencies"]
    lines = project["dependencies"] + [
        line
        for extra in optional.keys() - {"test", "lint", "benchmarks"}
        for line in optional[extra]
    ]
    # The last two are parts of FastAPI and Pydantic, which set their versions.
    declared = {re.match(r"[\w-]+", line)[0] for line in lines} | {"starlette", "pydantic-core"}
    code = "\n".join(path.read_text("utf-8") for path in SOURCES if path.suffix == ".py")
    imported = re.findall(r"^ *(?:from (\w+)[\w.]* import|import (\w+)[\w., ]*$)", code, re.M)
    modules = {first or second for first, second in imported} - {*sys.stdlib_module_names}
    owners = packages_distributions()
    used = {owners.get(it, [it])[0].lower().replace("_", "-") for it in modules - {"tunehelm"}}
    assert "numpy" in used
    assert used <= declared


@pytest.mark.parametrize(
    ("has_pip", "command"),
    [(True, '"/my env/python" -m pip install'), (False, 'uv pip install -p "/my env/python"')],
)
def test_a_missing_extra_is_installed_by_its_own_packages_into_this_python(
    monkeypatch, has_pip, command
):
    monkeypatch.setattr(sys, "executable", "/my env/python")
    monkeypatch.setattr(extras, "find_spec", lambda name: has_pip)
    assert extras.needs_extra("MPD", "mpd").endswith(f': {command} "python-mpd2>=3.1"')


def test_the_image_exposes_and_checks_the_servers_port():
    recipe = (ROOT / "Dockerfile").read_text("utf-8")
    assert f"\nEXPOSE {PORT}\n" in recipe
    assert f"('127.0.0.1', {PORT})" in recipe
