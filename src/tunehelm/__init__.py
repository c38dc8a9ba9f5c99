"""A self-hosted playlist engine that the listener can steer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tunehelm.engine import Engine as Engine
    from tunehelm.errors import InputError as InputError
    from tunehelm.errors import MissingDataError as MissingDataError
    from tunehelm.exports import write_playlist as write_playlist
    from tunehelm.library import Library as Library
    from tunehelm.library import fit as fit
    from tunehelm.mixing.day_rules import RuleError as RuleError
    from tunehelm.mixing.day_schema import Pin as Pin
    from tunehelm.mixing.day_schema import Played as Played
    from tunehelm.mixing.day_schema import Quota as Quota
    from tunehelm.mixing.radio_schema import Feedback as Feedback
    from tunehelm.mixing.request import Mix as Mix
    from tunehelm.mixing.request import MixRequest as MixRequest
    from tunehelm.mixing.request import NextRequest as NextRequest
    from tunehelm.mixing.request import Pick as Pick
    from tunehelm.mixing.request import SimilarRequest as SimilarRequest
    from tunehelm.mixing.request import Steer as Steer

# Imported on first use, so that a command pays only for what it needs.
_MODULE_OF = {
    "Engine": "engine",
    "Feedback": "mixing.radio_schema",
    "InputError": "errors",
    "Library": "library",
    "MissingDataError": "errors",
    "Mix": "mixing.request",
    "MixRequest": "mixing.request",
    "NextRequest": "mixing.request",
    "Pick": "mixing.request",
    "Pin": "mixing.day_schema",
    "Played": "mixing.day_schema",
    "Quota": "mixing.day_schema",
    "RuleError": "mixing.day_rules",
    "SimilarRequest": "mixing.request",
    "Steer": "mixing.request",
    "fit": "library",
    "write_playlist": "exports",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
