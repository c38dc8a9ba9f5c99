"""A home at a glance: what its store holds, its models, and what would help next."""

from datetime import UTC, datetime

from pydantic import BaseModel

from tunehelm.methods import METHODS, method_class
from tunehelm.mixing.method import Method
from tunehelm.services.home import IMPORT_FIRST, Home
from tunehelm.services.models_shelf import Label, Shelf
from tunehelm.services.status import Status, library_status

# A few files of any library are silent or cannot be decoded.
_MOSTLY = 0.95


class TrainedModel(BaseModel):
    method: str
    seed: int
    trained_at: datetime
    stale: bool  # the store has changed since, in a way that only training takes in fully


class Overview(Status):
    matched: float | None  # the share of plays that reach a playable track, if there are both
    home: str
    models: list[TrainedModel]
    notes: list[str]


def overview(home: Home) -> Overview:
    status = Status(**dict.fromkeys(Status.model_fields, 0))
    models = []
    if home.has_store:
        status = library_status(home.store())
        revision = home.store().revision()
        shelves = [Shelf(home.models / method) for method in METHODS]
        models = [_trained(label, revision) for shelf in shelves if (label := shelf.label())]
    notes = _advice(status)
    if status.tracks and not models:
        notes.append("No model is trained yet. Run tunehelm train, or let the first mix do it.")
    matched = status.playable_plays / status.plays if status.plays and status.playable else None
    return Overview(
        **vars(status), matched=matched, home=str(home.path), models=models, notes=notes
    )


def _trained(label: Label, revision: str) -> TrainedModel:
    origin = label.origin
    # A method that does not override `laid_over` is fitted afresh whenever the store changes.
    keeps_weights = method_class(label.method).laid_over is not Method.laid_over
    return TrainedModel(
        method=label.method,
        seed=label.seed,
        trained_at=datetime.fromtimestamp(round(origin.trained_at), UTC),
        stale=keeps_weights and origin.trained_revision != revision,
    )


def _advice(status: Status) -> list[str]:
    if not status.tracks:
        return [f"There are no tracks yet. {IMPORT_FIRST}"]
    unmatched = status.plays - status.playable_plays if status.playable else 0
    notes = []
    if status.unavailable:
        notes.append("Some tracks are unavailable. If a drive was unmounted, import it again.")
    elif not status.playable:
        notes.append("No track has a file. For playlists that play, import your music folder.")
    if not status.plays:
        notes.append("There are no plays. For mixes in your own taste, import a listening history.")
    if unmatched or status.doubtful:
        notes.append("To link unmatched or doubtful tracks, run: tunehelm matches")
    if status.placeholders:
        notes.append("Some tracks have no names yet. Import the table or the files that name them.")
    if status.analyzed < _MOSTLY * status.playable:
        notes.append("To mix by sound, and reach tracks that nobody plays, run: tunehelm analyze")
    return notes
