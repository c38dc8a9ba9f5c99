"""The command line: one file for each command."""

import gc
import io
import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # titles outside the locale's alphabet
    try:
        # Modules live until exit, so searching them for garbage only slows a short command.
        gc.disable()
        from tunehelm.cli.app import app  # inside the try, for a Ctrl-C during start-up
        from tunehelm.cli.terminal import log_as_text

        gc.freeze()
        gc.enable()
        log_as_text()
        app(prog_name="tunehelm")
    except KeyboardInterrupt:
        sys.exit(130)
