"""What every part of the facade works with."""

from tunehelm.progress import Progress, silent
from tunehelm.services.home import Home
from tunehelm.services.models import Models


class Base:
    def __init__(self, home: Home, progress: Progress = silent) -> None:
        self._home = home
        self._progress = progress
        self._models = Models(home, progress)
