"""A home at a glance: what its store holds, its models, and what would help next."""

from datetime import UTC, datetime

from pydantic import BaseModel

from tunehelm.methods import METHODS
from tunehelm.mixing.method import Method
from tunehelm.services.home import IMPORT_FIRST, Home
from tunehelm.services.models_shelf import Model, Shelf
from tunehelm.services.status import Status, library_status


class TrainedModel(BaseModel):
    method: str
    seed: int
    trained_at: datetime
    stale: bool  # the store has changed since, in a way that only training takes in fully


class Overview(Status):
    home: str
    models: list[TrainedModel]
    notes: list[str]


def overview(home: Home) -> Overview:
    counts = dict.fromkeys(Status.model_fields, 0)
    models = []
    if home.has_store:
        counts = library_status(home.store()).model_dump()
        revision = home.store().revision()
        shelves = [Shelf(home.models / method) for method in METHODS]
        models = [_trained(model, revision) for shelf in shelves if (model := shelf.load())]
    notes = _advice(models) if counts["tracks"] else [f"There are no tracks yet. {IMPORT_FIRST}"]
    return Overview(**counts, home=str(home.path), models=models, notes=notes)


def _trained(model: Model, revision: str) -> TrainedModel:
    engine, origin = model.engine, model.origin
    # A method that does not override `laid_over` is fitted afresh whenever the store changes.
    keeps_weights = type(engine.method).laid_over is not Method.laid_over
    return TrainedModel(
        method=engine.name,
        seed=engine.seed,
        trained_at=datetime.fromtimestamp(round(origin.trained_at), UTC),
        stale=keeps_weights and origin.trained_revision != revision,
    )


def _advice(models: list[TrainedModel]) -> list[str]:
    if not models:
        return ["No model is trained yet. Run tunehelm train, or let the first mix do it."]
    return [
        f"The library has changed since the {model.method} model was trained. Mixes already use "
        f"what is new; to learn fully from it, run: tunehelm train --method {model.method}"
        for model in models
        if model.stale
    ]
