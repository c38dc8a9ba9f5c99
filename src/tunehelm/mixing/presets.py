"""Named settings of the sliders."""

from dataclasses import dataclass, field

from tunehelm.errors import InputError
from tunehelm.mixing.request import MixRequest, Steer


@dataclass(frozen=True)
class Preset:
    summary: str
    sliders: dict[str, float]
    rules: dict[str, float | bool] = field(default_factory=dict)
    estimated: bool = False  # its sliders come from the listener's own listening


def _sakurai(*sliders: str) -> Preset:
    # Table 1 of Sakurai 2022 gives taste and each named reward an equal weight.
    return Preset(f"Sakurai 2022: taste, {', '.join(sliders)}", dict.fromkeys(sliders, 1.0))


PRESETS = {
    "favourites": Preset("what you play most", {"familiar": 1}),
    "discover": Preset("what you have not played", {"familiar": -1, "popular": -0.2}),
    # An obscure copy of a hit is no deep cut.
    "deep-cuts": Preset("little-known songs", {"popular": -1}, {"main_versions": True}),
    "flow": Preset("each track sounds like the one before", {"smooth": 0.9}),
    "new": Preset("recent releases", {"recent": 1}),
    "rediscover": Preset(
        "favourites that you have not heard in 90 days", {"familiar": 1}, {"rested_days": 90}
    ),
    "mine": Preset("the sliders that match your own listening", {}, estimated=True),
    "pm-a": _sakurai("smooth"),
    "pm-p": _sakurai("popular"),
    "pm-n": _sakurai("recent"),
    "pm-ap": _sakurai("smooth", "popular"),
    "pm-an": _sakurai("smooth", "recent"),
    "pm-pn": _sakurai("popular", "recent"),
    "pm-all": _sakurai("smooth", "popular", "recent"),
}


def preset_named(name: str) -> Preset:
    if preset := PRESETS.get(name.lower().replace("favorites", "favourites")):
        return preset
    raise InputError(f"No preset is named {name!r}. Use one of: {', '.join(PRESETS)}.")


def with_preset(request: MixRequest) -> MixRequest:
    """Fill in from the preset whatever the request does not set itself."""
    if request.preset is None:
        return request
    preset = preset_named(request.preset)
    steer = Steer(**preset.sliders | request.steer.model_dump(exclude_unset=True))
    given = request.model_dump(include=set(preset.rules), exclude_unset=True, exclude_none=True)
    return request.model_copy(update={"steer": steer, **preset.rules, **given})
