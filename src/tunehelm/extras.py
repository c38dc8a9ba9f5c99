"""What to tell a user who lacks an optional dependency."""

import sys
from importlib.util import find_spec


def needs_extra(what: str, extra: str) -> str:
    """The message, with a command that installs the extra where this program is installed.

    It names the extra's own packages, since "tunehelm" would be looked for on PyPI.
    """
    from importlib.metadata import requires  # slow to import

    marked = (line.partition(";") for line in requires("tunehelm") or ())
    packages = [f'"{it}"' for it, _, marker in marked if f"extra == '{extra}'" in marker]
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    # An environment that uv made has no pip.
    install = f"{python} -m pip install" if find_spec("pip") else f"uv pip install -p {python}"
    return f"{what} needs the extra tunehelm[{extra}]. Install it: {install} {' '.join(packages)}"
