"""Writing a home to one file."""

from collections.abc import Iterable
from datetime import datetime
from itertools import chain, count
from pathlib import Path

from pydantic import BaseModel

from tunehelm.atomic import check_writable
from tunehelm.drafts import draft_folder
from tunehelm.errors import InputError
from tunehelm.methods import METHODS
from tunehelm.paths import typed_path
from tunehelm.progress import Progress
from tunehelm.services.home import Home
from tunehelm.services.models_shelf import Shelf
from tunehelm.store.archives import is_backup, pack
from tunehelm.store.copying import snapshot


class Backup(BaseModel):
    path: Path
    bytes: int
    models: list[str]  # by method


def back_up(home: Home, target: Path, progress: Progress) -> Backup:
    """target: a file, or a folder for one that is named after the time. It takes no lock."""
    store = home.store()
    path = typed_path(target).absolute()
    path = dated_name(path, "tunehelm-backup", ".zip") if path.is_dir() else path
    check_writable(path)
    if path.exists() and path.stat().st_size and not is_backup(path):
        raise InputError(f"{path} exists and is not a tunehelm backup. Choose another name.")
    with draft_folder(path.resolve().parent) as draft:
        # Models come first: one that is behind the store catches up, as it would have here.
        progress("Copying the models", 0)
        models = copy_models(home.models, draft / home.models.name)
        progress("Copying the library", 0)
        snapshot(store, draft)
        progress("Packing and checking the backup", 0)
        pack(draft, path)
    return Backup(path=path, bytes=path.stat().st_size, models=models)


def copy_models(source: Path, target: Path) -> list[str]:
    """Each sound model as it is, since training again would not give one that was laid over."""
    copied = []
    for method in METHODS:
        if model := Shelf(source / method).load():
            Shelf(target / method).publish(model.engine, model.origin)
            copied.append(method)
    return copied


def dated_name(folder: Path, stem: str, suffix: str = "") -> Path:
    """A path in the folder that nothing has taken."""
    now = datetime.now().strftime("%Y-%m-%d-%H%M%S")
    endings: Iterable[str] = chain([""], (f"-{number}" for number in count(2)))
    paths = (folder / f"{stem}-{now}{ending}{suffix}" for ending in endings)
    return next(path for path in paths if not path.exists())
