"""Runs a page's examples in order, as one bash script.

Starting a program for each would take minutes, so the script hands `tunehelm` and `python` back to
the tests' process. It can reach no program but those in `PROGRAMS`, and no server but its own.
"""

import io
import os
import re
import runpy
import subprocess
import sys
from contextlib import ExitStack, chdir, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from commands import invoke
from real_players import program
from served import serving

PROGRAMS = ("cat", "curl", "mkdir")
PRELUDE = r"""
set -eu
exec 3>&1 4<&0 >"$HOME/printed" 2>&1
hand_back() {
    local printed
    { printf '%s\0' "$PWD" "$TUNEHELM_HOME" "$@"; echo; } >&3
    IFS= read -r -d '' printed <&4
    printf %s "$printed"
}
tunehelm() { hand_back tunehelm "$@"; }
python() { hand_back python "$@"; }
curl() {
    local port
    read -r port <"$HOME/port"
    command curl --fail-with-body --connect-to "::127.0.0.1:$port" "$@"
}
"""


class Example:
    """folder: the reader's own, which is `~` and where the script starts."""

    def __init__(self, page, folder):
        self.blocks = page.blocks("sh", "python")
        self.folder = folder
        self.names = {"__name__": "__main__"}
        self.servers = ExitStack()

    def run(self):
        """What the examples printed."""
        (self.folder / "bin").mkdir()
        for name in PROGRAMS:
            (self.folder / "bin" / name).symlink_to(program(name))
        script = PRELUDE + "".join(map(self._lines, range(len(self.blocks))))
        places = {"HOME": "", "PATH": "bin", "TUNEHELM_HOME": "library"}
        env = {name: str(self.folder / place) for name, place in places.items()}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        bash = subprocess.Popen([program("bash"), "-c", script], cwd=self.folder, env=env, **pipes)
        with self.servers, bash:
            for line in bash.stdout:
                cwd, home, call, *words, _ = line.split("\0")
                with chdir(cwd), patch.dict(os.environ, HOME=env["HOME"], TUNEHELM_HOME=home):
                    print(getattr(self, call)(*words), end="\0", file=bash.stdin, flush=True)
        printed = (self.folder / "printed").read_text(encoding="utf-8")
        assert bash.returncode == 0, printed[-2000:]
        return printed

    def _lines(self, number):
        block = self.blocks[number]
        if block.info == "python":
            return f"hand_back block {number}\n"
        return block.content.replace("tunehelm serve &", "tunehelm serve")

    def tunehelm(self, *words):
        if words == ("serve",):
            # The server's jobs are other processes, where no method has a stand-in.
            invoke("train --method markov")
            site = self.servers.enter_context(serving(os.environ["TUNEHELM_HOME"]))
            (self.folder / "port").write_text(f"{site.server.address.port}\n")
            return ""
        if words[0] == "evaluate":
            words += ("--continuations", "2") + ("--cases", "40") * ("--load-split" not in words)
        return invoke(words).stdout

    def python(self, script, *words):
        with patch.object(sys, "argv", [script, *words]), redirect_stdout(io.StringIO()) as printed:
            runpy.run_path(script, run_name="__main__")
        return printed.getvalue()

    def block(self, number):
        code = self.blocks[int(number)].content
        if name := re.match(r"# (\w+\.py)\n", code):
            Path(name[1]).write_text(code, encoding="utf-8")
            return ""
        with redirect_stdout(io.StringIO()) as printed:
            exec(code, self.names)
        return printed.getvalue()
