"""Saved mixes: requests that are made again on a schedule, into a player or a folder."""

from datetime import datetime

from tunehelm.mixing.request import DailyRequest
from tunehelm.mixing.schema import Schema
from tunehelm.services.saved_plans import Plan, SavedMix
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Call, Caller, Listener
from tunehelm.web.faults import Refusal
from tunehelm.web.routes.mixes import MixRequest
from tunehelm.web.worker import FAILED

router = new_router("saved mixes")


class Saved(Schema):
    id: str
    plan: Plan  # only the owner is shown a folder's path
    seed_names: list[str]
    is_due: bool  # it is being made, or is about to be
    due_at: datetime | None
    refreshed_at: datetime | None
    tracks: int
    notes: list[str]
    error: str | None


class SavedList(Schema):
    saved: list[Saved]
    players: list[str]  # that the listener can send a mix to


@router.get("/saved")
def list_saved(call: Caller, listener: Listener) -> SavedList:
    """The listener's saved mixes, each with its last result."""
    own = call.library.saved_mixes(listener)
    return SavedList(saved=[_shown(call, it) for it in own.list()], players=own.players())


@router.post("/saved", status_code=201)
def add_saved(call: Caller, listener: Listener, body: Plan) -> Saved:
    """Save a mix. It is made in the background at once, and then on its schedule."""
    return _shown(call, call.library.saved_mixes(listener).add(**dict(_allowed(call, body))))


@router.put("/saved/{id}")
def replace_saved(call: Caller, listener: Listener, id: str, body: Plan) -> Saved:
    """Change a saved mix. Unless only its schedule differs, it is made again at once."""
    own = call.library.saved_mixes(listener)
    return _shown(call, own.edit(own.find(id).id, **dict(_allowed(call, body))))


@router.post("/saved/{id}/refresh", status_code=202)
def refresh_saved(call: Caller, listener: Listener, id: str) -> Saved:
    """Make it again now, in the background."""
    return _shown(call, call.library.saved_mixes(listener).make_due(id))


@router.delete("/saved/{id}", status_code=204)
def remove_saved(call: Caller, listener: Listener, id: str) -> None:
    """Stop refreshing it. Its playlist stays where it is."""
    call.library.saved_mixes(listener).remove(id)


def _allowed(call: Call, plan: Plan) -> Plan:
    """Within the limits of any request, and with its method settled."""
    if plan.folder and call.token.role != "owner":
        raise Refusal(403, "Only the owner may choose a folder on the server.", field="folder")
    given = plan.asked().model_dump(mode="json", exclude_unset=True)
    asked = call.own(DailyRequest(**given) if plan.daily else MixRequest(**given))
    call.serving.data(asked.method)
    return plan.model_copy(update={"request": given | {"method": asked.method}})


def _shown(call: Call, saved: SavedMix) -> Saved:
    fields = saved.model_dump(include=set(Saved.model_fields) - {"plan"})
    plan = saved.plan
    if plan.folder and call.token.role != "owner":
        plan = plan.model_copy(update={"folder": "a folder on the server", "path_prefix": None})
    if saved.is_trusted and not call.is_trusted:  # its messages may name the owner's files
        fields |= {"notes": [], "error": saved.error and FAILED}
    elif saved.error:
        fields["error"] = saved.error.replace(str(call.library.home), "the server's home")
    names = [_name_of(call, seed) for seed in plan.request.get("seeds", ())]
    return Saved.model_construct(**fields, plan=plan, seed_names=names, is_due=saved.is_due)


def _name_of(call: Call, seed: str) -> str:
    catalog = call.serving.catalog()
    if (row := catalog.ids.find(seed)) is not None:
        return catalog.called(row)
    return seed.removeprefix("artist:").removeprefix("genre:")
