"""Play one file at a time, through mpv or ffplay."""

import shutil
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from tunehelm.mixing.request import Pick

# ffplay exits with 0 even if it could not open the file. But it complains, and is soon done.
FAILED_WITHIN_SECONDS = 2


class Speaker:
    def __init__(self, program: str) -> None:
        self._program = program
        self._process: subprocess.Popen[bytes] | None = None

    @classmethod
    def find(cls) -> Self | None:
        program = shutil.which("mpv") or shutil.which("ffplay")
        return cls(program) if program else None

    def play(self, track: Pick, ended: Callable[[str | None], None]) -> None:
        """`ended` is called with what went wrong, if anything, unless `stop` comes first."""
        path = Path(track.path or "").absolute()
        if not path.is_file():
            ended(f"there is no file {path}")
            return
        nothing, started = subprocess.DEVNULL, time.monotonic()
        process = self._process = subprocess.Popen(
            self._command(path, track), stdin=nothing, stdout=nothing, stderr=subprocess.PIPE
        )

        def wait() -> None:
            complaints = process.communicate()[1].decode(errors="replace").strip().splitlines()
            is_early = time.monotonic() - started < FAILED_WITHIN_SECONDS
            if process is self._process:
                failed = process.returncode or (complaints and is_early)
                ended((complaints or ["the player failed"])[0] if failed else None)

        threading.Thread(target=wait, daemon=True).start()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()

    def _command(self, path: Path, track: Pick) -> list[str]:
        start = (track.start_ms or 0) / 1000
        length = track.end_ms / 1000 - start if track.end_ms else None
        if Path(self._program).stem.lower() == "mpv":
            span = [f"--start={start}", *([f"--length={length}"] if length else [])]
            return [self._program, "--no-video", "--no-terminal", *span, "--", str(path)]
        span = ["-ss", str(start), *(["-t", str(length)] if length else [])]
        return [self._program, "-nodisp", "-autoexit", "-v", "error", *span, f"file:{path}"]
