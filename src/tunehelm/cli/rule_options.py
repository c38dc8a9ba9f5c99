"""The options for a length and the rules."""

from typing import Annotated, Any

import typer

from tunehelm.catalog.kinds import KINDS
from tunehelm.mixing.request import DEFAULT_LENGTH, RuledRequest


def _rule(metavar: str | None, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="Rules")


def _gap(kind: str) -> Any:
    usual = RuledRequest.model_fields[f"{kind}_gap"].default
    return _rule("N", f"Tracks between two of one {kind}. By default {usual}.")


Names = list[str] | None

LengthOption = Annotated[
    int | None, typer.Option(metavar="N", help=f"How many tracks. By default {DEFAULT_LENGTH}.")
]


class Length:
    length: LengthOption
    minutes: Annotated[float | None, typer.Option(metavar="M", help="Or how many minutes.")]


class Rules:
    artists: Annotated[Names, _rule("NAME", "Only this artist. Repeatable.", "--artist")]
    exclude_artists: Annotated[
        Names, _rule("NAME", "Not this artist. Repeatable.", "--exclude-artist")
    ]
    genres: Annotated[Names, _rule("NAME", "Only this genre. Repeatable.", "--genre")]
    exclude_genres: Annotated[
        Names, _rule("NAME", "Not this genre. Repeatable.", "--exclude-genre")
    ]
    exclude_tracks: Annotated[Names, _rule("ID", "Not this track. Repeatable.", "--exclude-track")]
    min_year: Annotated[int | None, _rule("YEAR", "Released in or after this year.")]
    max_year: Annotated[int | None, _rule("YEAR", "Released in or before this year.")]
    min_seconds: Annotated[float | None, _rule("S", "No shorter track than this.")]
    max_seconds: Annotated[float | None, _rule("S", "No longer track than this.")]
    where: Annotated[
        Names, _rule("TEST", 'A condition on any column, such as "tempo>=120". Repeatable.')
    ]
    include: Annotated[
        Names, _rule("KIND", f"Let in what usually stays out: {', '.join(KINDS)}. Repeatable.")
    ]
    rested_days: Annotated[float | None, _rule("DAYS", "Nothing heard this recently.")]
    main_versions: Annotated[
        bool | None,
        _rule(None, "Only each song's most popular version.", "--main-versions/--any-versions"),
    ]
    artist_gap: Annotated[int | None, _gap("artist")]
    album_gap: Annotated[int | None, _gap("album")]
