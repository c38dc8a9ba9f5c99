"""`tunehelm mix`. Each option has the name of the request's field that it fills."""

from typing import Annotated

import typer

from tunehelm.cli import options, pushing
from tunehelm.cli import rule_options as rules
from tunehelm.cli import slider_options as sliders
from tunehelm.cli.answering import given_fields, respond
from tunehelm.cli.day_options import with_day
from tunehelm.mixing.curves import Shape
from tunehelm.mixing.presets import with_preset
from tunehelm.mixing.request import MixRequest, Steer

EPILOG = f"{sliders.PRESET_LIST}\n\n" + options.examples(
    'tunehelm mix "miles davis so what" --length 30 --smooth 0.5',
    "tunehelm mix --preset discover --minutes 60 -o tonight.m3u8",
    'tunehelm mix t1 t7 --popular -0.5 --where "tempo>=120" --json',
    "tunehelm mix --batch requests.jsonl --length 10 > mixes.jsonl",
    "tunehelm mix --after 08.json --minutes 60 --artist-separation 90 --strict --json > 09.json",
)
_CURVES = (
    "Energy over the mix: warm-up, peak, wind-down, or points such as 0.2,0.9,0.5. "
    "For tempo: tempo:peak or tempo:100,128."
)


def run(
    context: typer.Context,
    seeds: options.SeedsArgument = None,
    length: rules.LengthOption = None,
    minutes: rules.MinutesOption = None,
    listener: options.ListenerOption = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same number gives the same mix.")
    ] = None,
    method: options.MethodOption = None,
    now: options.NowOption = None,
    home: options.HomeOption = None,
    preset: sliders.PresetOption = None,
    taste: sliders.TasteOption = None,
    smooth: sliders.SmoothOption = None,
    popular: sliders.PopularOption = None,
    recent: sliders.RecentOption = None,
    familiar: sliders.FamiliarOption = None,
    long: sliders.LongOption = None,
    same_artist: sliders.SameArtistOption = None,
    same_label: sliders.SameLabelOption = None,
    toward: Annotated[
        str | None, sliders.steering("TRACK", "Move steadily to this track, and end on it.")
    ] = None,
    curve: Annotated[str | None, sliders.steering("SHAPE", _CURVES)] = None,
    artists: rules.ArtistsOption = None,
    exclude_artists: rules.ExcludeArtistsOption = None,
    genres: rules.GenresOption = None,
    exclude_genres: rules.ExcludeGenresOption = None,
    exclude_tracks: rules.ExcludeTracksOption = None,
    min_year: rules.MinYearOption = None,
    max_year: rules.MaxYearOption = None,
    min_seconds: rules.MinSecondsOption = None,
    max_seconds: rules.MaxSecondsOption = None,
    where: rules.WhereOption = None,
    include: rules.IncludeOption = None,
    rested_days: rules.RestedDaysOption = None,
    main_versions: rules.MainVersionsOption = None,
    artist_gap: rules.ArtistGapOption = None,
    album_gap: rules.AlbumGapOption = None,
    after: rules.AfterOption = None,
    played: rules.PlayedOption = None,
    track_separation: rules.TrackSeparationOption = None,
    artist_separation: rules.ArtistSeparationOption = None,
    album_separation: rules.AlbumSeparationOption = None,
    quotas: rules.QuotasOption = None,
    pins: rules.PinsOption = None,
    strict: rules.StrictOption = None,
    output: options.OutputOption = None,
    player: pushing.PlayerOption = None,
    name: pushing.NameOption = None,
    relative: options.RelativeOption = False,
    path_prefix: options.PathPrefixOption = None,
    as_json: options.JsonOption = False,
    batch: options.BatchOption = None,
) -> None:
    """Make a mix that follows the seeds, steered and within the rules."""
    steer = Steer(**given_fields(context, Steer))
    request = MixRequest(**with_day(given_fields(context, MixRequest), after or []), steer=steer)
    # A wrong name is refused before any training.
    with_preset(request)
    if curve:
        Shape.parse(curve)
    respond(context, request, home=home, batch=batch, output=output, as_json=as_json)
