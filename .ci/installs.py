"""Checks before a release. They download every dependency, so CI leaves them out.

    python .ci/installs.py wheel git    install each outside the checkout, and use it
    python .ci/installs.py oldest       the same, with each dependency at its lower bound
    python .ci/installs.py platforms    every dependency has a wheel for each platform

`git` installs the last commit. `oldest` and `platforms` need uv.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import venv
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[1]
PROJECT = ROOT / "pyproject.toml"
PAGE = ROOT / "src/tunehelm/web/static"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
EXTRAS = ("mpd", "msd", "postgres", "gpu", "ray")
PLATFORMS = {
    "x86_64-manylinux_2_28": EXTRAS,
    "aarch64-manylinux_2_28": EXTRAS,
    "aarch64-apple-darwin": EXTRAS,
    "x86_64-apple-darwin": EXTRAS[:-1],
    "x86_64-pc-windows-msvc": EXTRAS,
}


def run(*words, **settings):
    done = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True, **settings)
    return done.stdout


def install(kind, python):
    if kind == "oldest":
        lowest = "--resolution=lowest-direct", "--only-binary=:all:"
        run("uv", "pip", "install", "-q", "-p", python, *lowest, "-r", PROJECT)
        run(python, "-m", "pip", "install", "-q", "--no-deps", ROOT)
    elif kind == "git":
        run(python, "-m", "pip", "install", "-q", f"git+{ROOT.as_uri()}")
    else:
        run(python, "-m", "pip", "wheel", "-q", "--no-deps", ROOT)
        run(python, "-m", "pip", "install", "-q", *Path().glob("*.whl"))


def check_migrations(tunehelm):
    """A backup from each earlier schema is brought up to date, and its listens are there."""
    for frozen in sorted((ROOT / "tests/keeping/frozen").glob("*.zip")):
        run(tunehelm, "restore", frozen, "--home", frozen.stem)
        assert json.loads(run(tunehelm, "status", "--json", "--home", frozen.stem))["plays"]


def check_demo_and_page(tunehelm):
    command = [tunehelm, "demo", "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            link = urlsplit(next(line for line in demo.stdout if "#token=" in line).strip())
            server = HTTPConnection(link.netloc, timeout=60)
            server.request("GET", "/")
            page = server.getresponse().read().decode()
            folder = re.search(r'src="([^"]*)main\.js"', page)[1].strip("./")
            for file in filter(Path.is_file, PAGE.rglob("*")):
                server.request("GET", f"/{folder}/{file.relative_to(PAGE).as_posix()}")
                reply = server.getresponse()
                assert reply.read() and reply.status == 200, file
            token = link.fragment.removeprefix("token=")
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            server.request("POST", "/v1/mix", '{"length": 5}', headers)
            assert len(json.load(server.getresponse())["tracks"]) == 5
        finally:
            demo.terminate()


def check_extra(python):
    """The command that a missing extra names does install it."""
    needing = [python, "-c", "import tunehelm.players.mpd"]
    refusal = subprocess.run(needing, stderr=subprocess.PIPE, text=True).stderr
    run(refusal.partition("Install it: ")[2].strip() or "exit 1", shell=True)
    run(*needing)


def check_install(kind):
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        venv.create("venv", with_pip=True)
        programs = Path(folder, "venv", "Scripts" if os.name == "nt" else "bin")
        install(kind, programs / "python")
        check_demo_and_page(programs / "tunehelm")
        check_migrations(programs / "tunehelm")
        check_extra(programs / "python")
        os.chdir(ROOT)


def check_platforms():
    settings = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    for platform, extras in PLATFORMS.items():
        for python in PYTHONS:
            wanted = [f"--extra={extra}" for extra in extras]
            wanted += [f"--python-platform={platform}", f"--python-version={python}"]
            run("uv", "pip", "compile", "-q", PROJECT, "--only-binary=:all:", *wanted, env=settings)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("checks", nargs="+", choices=["wheel", "git", "oldest", "platforms"])
    for name in [name for name in os.environ if name.startswith("TUNEHELM_")]:
        del os.environ[name]
    for check in parser.parse_args().checks:
        if check == "platforms":
            check_platforms()
        else:
            check_install(check)
        print(f"{check}: passed", file=sys.stderr)


if __name__ == "__main__":
    main()
