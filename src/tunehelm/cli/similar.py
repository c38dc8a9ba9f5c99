"""`tunehelm similar`. Each option has the name of the request's field that it fills."""

from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli import rule_options as rules
from tunehelm.cli.answering import given_fields, respond
from tunehelm.mixing.request import SimilarRequest

EPILOG = options.examples(
    'tunehelm similar "miles davis so what"',
    "tunehelm similar t1 --length 50 --artist-gap 0 --album-gap 0 --json",
    'tunehelm similar t1 --exclude-artist "Miles Davis" -o nearby.m3u8',
)


def run(
    context: typer.Context,
    seeds: Annotated[
        list[str] | None,
        typer.Argument(metavar="TRACK", help="Its id, path or words. Several count equally."),
    ] = None,
    length: rules.LengthOption = None,
    minutes: rules.MinutesOption = None,
    listener: options.ListenerOption = None,
    method: options.MethodOption = None,
    now: options.NowOption = None,
    home: options.HomeOption = None,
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
    output: options.OutputOption = None,
    relative: options.RelativeOption = False,
    path_prefix: options.PathPrefixOption = None,
    as_json: options.JsonOption = False,
    batch: options.BatchOption = None,
) -> None:
    """List the tracks that sound most like one track, within the rules."""
    request = SimilarRequest(**given_fields(context, SimilarRequest))
    respond(context, request, home=home, batch=batch, output=output, as_json=as_json)
