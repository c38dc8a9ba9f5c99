"""Named settings of the sliders."""

from dataclasses import dataclass

from tunehelm.errors import InputError
from tunehelm.mixing.request import MixRequest, Steer


@dataclass(frozen=True)
class Preset:
    summary: str
    sliders: dict[str, float]
    rested_days: float | None = None


def _sakurai(*sliders: str) -> Preset:
    # Table 1 of Sakurai 2022 gives taste and each named reward an equal weight.
    return Preset(f"Sakurai 2022: taste, {', '.join(sliders)}", dict.fromkeys(sliders, 1.0))


PRESETS = {
    "favourites": Preset("what you play most", {"familiar": 1}),
    "discover": Preset("what you have not played", {"familiar": -1, "popular": -0.2}),
    "deep-cuts": Preset("little-known tracks", {"popular": -0.8}),
    "flow": Preset("each track sounds like the one before", {"smooth": 0.9}),
    "new": Preset("recent releases", {"recent": 1}),
    "rediscover": Preset("favourites that you have not heard in 90 days", {"familiar": 1}, 90),
    "mine": Preset("the sliders that match your own listening", {}),
    "pm-a": _sakurai("smooth"),
    "pm-p": _sakurai("popular"),
    "pm-n": _sakurai("recent"),
    "pm-ap": _sakurai("smooth", "popular"),
    "pm-an": _sakurai("smooth", "recent"),
    "pm-pn": _sakurai("popular", "recent"),
    "pm-all": _sakurai("smooth", "popular", "recent"),
}


def with_preset(request: MixRequest) -> MixRequest:
    """Fill in from the preset whatever the request does not set itself."""
    if request.preset is None:
        return request
    preset = PRESETS.get(request.preset.lower().replace("favorites", "favourites"))
    if preset is None:
        raise InputError(
            f"No preset is named {request.preset!r}. Use one of: {', '.join(PRESETS)}."
        )
    steer = Steer(**preset.sliders | request.steer.model_dump(exclude_unset=True))
    rested_days = preset.rested_days if request.rested_days is None else request.rested_days
    return request.model_copy(update={"steer": steer, "rested_days": rested_days})
