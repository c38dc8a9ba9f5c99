"""A listener's commands: single keys at a terminal, or else a line for each."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

KEYS = {
    "s": "skip",
    "n": "skip",
    "f": "finish",
    "l": "like",
    "d": "dislike",
    "u": "upcoming",
    "?": "help",
    "q": "quit",
    "\x03": "quit",  # on Windows, Ctrl-C arrives as a key
    "\x04": "quit",
    **{key: f"less {name}" for key, name in [("p", "popular"), ("r", "recent"), ("m", "smooth")]},
    **{key: f"more {name}" for key, name in [("P", "popular"), ("R", "recent"), ("M", "smooth")]},
}
KEYS_HELP = (
    "Keys: s skip, f finish, l like, d dislike, u upcoming, q quit. "
    "P and p: more and less popular; R and r: recent; M and m: smooth."
)
LINES_HELP = (
    "One command a line: finish, skip, skip SECONDS, like, dislike, unplayable, upcoming, quit, "
    "or a slider and its value, such as popular 0.5."
)


@contextmanager
def keys_to(send: Callable[[str], None]) -> Iterator[None]:
    """Within the block, each key's command is sent at once, from another thread."""

    def read(next_key: Callable[[], str]) -> None:
        while key := next_key():
            if command := KEYS.get(key):
                send(command)
        send("quit")

    with _keyboard() as next_key:
        threading.Thread(target=read, args=[next_key], daemon=True).start()
        yield


@contextmanager
def _keyboard() -> Iterator[Callable[[], str]]:
    """An arrow key comes as several characters, and so matches no command."""
    if sys.platform == "win32":
        from msvcrt import getwch

        yield lambda: key + getwch() if (key := getwch()) in "\0\xe0" else key
    else:
        import termios
        import tty

        terminal = sys.stdin.fileno()
        before = termios.tcgetattr(terminal)
        try:
            tty.setcbreak(terminal)
            yield lambda: os.read(terminal, 8).decode(errors="replace")
        finally:
            termios.tcsetattr(terminal, termios.TCSADRAIN, before)
