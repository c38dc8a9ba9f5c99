"""Making a saved mix, and putting it in its player or its folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from tunehelm.catalog.playlist_marks import MADE_BY
from tunehelm.errors import InputError, MissingDataError
from tunehelm.exports import check_destination
from tunehelm.mixing.request import Daily, DailyRequest, Mix, Request
from tunehelm.services.saved_plans import Plan

if TYPE_CHECKING:
    from tunehelm.services.pushing import Pushed

_HEAD_BYTES = 4096  # the mark comes before the first track


class Mixer(Protocol):
    """What a saved mix needs of the library."""

    def answer(self, request: Request) -> Mix: ...

    def daily(self, **fields: Any) -> Daily: ...

    def push(self, mix: Mix, to: str, name: str, listener: str) -> "Pushed": ...

    def write_playlist(
        self, mix: Mix, path: Path, *, name: str, relative: bool, prefix: str | None
    ) -> list[str]: ...


def make(mixer: Mixer, plan: Plan, listener: str) -> tuple[dict[str, Mix], list[str]]:
    """Each playlist by its name, and notes. Nothing is changed, and none of them is empty."""
    if plan.folder:
        _check_file(plan, plan.file_of(plan.playlist_names()[0]))
    asked = plan.asked(listener=listener, player=plan.to)
    if isinstance(asked, DailyRequest):
        daily = mixer.daily(**asked.model_dump(exclude_unset=True))
        mixes: list[Mix] = list(daily.mixes)
        notes = daily.notes + [note for mix in mixes for note in mix.notes]
    else:
        mixes = [mixer.answer(asked)]
        notes = list(mixes[0].notes)
    if not (mixes and mixes[0].tracks):
        raise MissingDataError(" ".join(["The mix has no tracks.", *notes]))
    return dict(zip(plan.playlist_names(), mixes, strict=False)), notes


def deliver(mixer: Mixer, plan: Plan, listener: str, mixes: dict[str, Mix]) -> Iterator[str]:
    """Yields notes. A playlist that cannot be replaced stays, and the others are still sent."""
    faults = []
    for name, mix in mixes.items():
        try:
            if plan.to:
                yield from mixer.push(mix, plan.to, name, listener).notes
            else:
                _check_file(plan, file := plan.file_of(name))
                yield from mixer.write_playlist(
                    mix, file, name=name, relative=plan.relative, prefix=plan.path_prefix
                )
        except (InputError, OSError) as fault:
            faults.append(fault)
    if faults:
        raise faults[0]


def _check_file(plan: Plan, file: Path) -> None:
    if not file.is_symlink():
        check_destination(file, relative=plan.relative, prefix=plan.path_prefix)
        if not file.exists() or _is_marked(file):
            return
    raise InputError(
        f"{file} is not a playlist that tunehelm wrote, so it is left alone. "
        "Give the saved mix another name, or move that file."
    )


def _is_marked(file: Path) -> bool:
    with file.open("rb") as opened:
        return MADE_BY.encode() in opened.read(_HEAD_BYTES)
