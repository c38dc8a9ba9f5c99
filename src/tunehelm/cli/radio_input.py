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


def has_keys() -> bool:
    return os.name == "posix" and sys.stdin.isatty()


@contextmanager
def keys_to(send: Callable[[str], None]) -> Iterator[None]:
    """Within the block, each key's command is sent at once, from another thread."""
    import termios
    import tty

    terminal = sys.stdin.fileno()
    before = termios.tcgetattr(terminal)

    def read() -> None:
        # An arrow key arrives as several bytes at once, and matches no command.
        while key := os.read(terminal, 8):
            if command := KEYS.get(key.decode(errors="replace")):
                send(command)
        send("quit")

    try:
        tty.setcbreak(terminal)
        threading.Thread(target=read, daemon=True).start()
        yield
    finally:
        termios.tcsetattr(terminal, termios.TCSADRAIN, before)
