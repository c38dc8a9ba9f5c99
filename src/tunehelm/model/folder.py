"""A tree of dataclasses and arrays, as a folder of `.npy` files with a JSON manifest.

Nothing is pickled: the manifest names no class, and the reader rebuilds each field from the type
that its dataclass declares. Cached properties are saved too, so that loading computes nothing.
"""

import json
from dataclasses import fields, is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.lib.format import open_memmap

from tunehelm.errors import InputError

FORMAT = 1
MANIFEST = "manifest.json"

T = TypeVar("T")


def save_folder(folder: Path, tree: object, about: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    files: dict[int, str] = {}

    def describe(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if id(value) not in files:
                files[id(value)] = f"{len(files)}.npy"
                (folder / files[id(value)]).unlink(missing_ok=True)  # it may be mapped
                np.save(folder / files[id(value)], value, allow_pickle=False)
            return files[id(value)]
        if is_dataclass(value):
            names = [field.name for field in fields(value)] + list(_cached(type(value)))
            return {name: describe(getattr(value, name)) for name in names}
        if isinstance(value, dict):
            return {key: describe(item) for key, item in value.items()}
        return value

    manifest = {"format": FORMAT, "about": about, "tree": describe(tree)}
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


def read_about(folder: Path) -> dict[str, Any]:
    return _manifest(folder)["about"]


def load_folder(folder: Path, kind: type[T]) -> T:
    """Rebuild what `save_folder` wrote, with its arrays memory-mapped and read-only."""
    arrays: dict[str, Any] = {}

    def build(hint: Any, node: Any) -> Any:
        if node is None:
            return None
        if type(None) in get_args(hint):
            return build(get_args(hint)[0], node)
        if get_origin(hint) is np.ndarray:
            if node not in arrays:
                arrays[node] = np.asarray(open_memmap(str(folder / Path(node).name), "r"))
            return arrays[node]
        if get_origin(hint) is dict:
            return {key: build(get_args(hint)[1], item) for key, item in node.items()}
        if isinstance(hint, type) and is_dataclass(hint):
            hints = get_type_hints(hint)
            value = hint(**{f.name: build(hints[f.name], node[f.name]) for f in fields(hint)})
            for name, returns in _cached(hint).items():
                vars(value)[name] = build(returns, node[name])
            return value
        return tuple(node) if get_origin(hint) is tuple else node

    return build(kind, _manifest(folder)["tree"])


def _cached(kind: type) -> dict[str, Any]:
    """The class's cached properties, each with the type that it returns."""
    return {
        name: get_type_hints(member.func)["return"]
        for base in kind.__mro__
        for name, member in vars(base).items()
        if isinstance(member, cached_property)
    }


def _manifest(folder: Path) -> dict[str, Any]:
    manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    if manifest["format"] != FORMAT:
        raise InputError(
            f"The model in {folder} has format {manifest['format']}, and this version of tunehelm "
            f"reads format {FORMAT}. Train it again."
        )
    return manifest
