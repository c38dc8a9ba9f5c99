"""The options for a length and the rules. Each fills the field that has its parameter's name."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tunehelm.catalog.kinds import KINDS
from tunehelm.mixing.request import DEFAULT_LENGTH, RuledRequest


def _rule(metavar: str | None, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="Rules")


def _gap(kind: str) -> Any:
    usual = RuledRequest.model_fields[f"{kind}_gap"].default
    return _rule("N", f"Tracks between two of one {kind}. By default {usual}.")


def _station(metavar: str | None, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="For a station")


def _separation(what: str) -> Any:
    return _station("MINUTES", f"From the end of a track until {what} may return.")


Names = list[str] | None

LengthOption = Annotated[
    int | None, typer.Option(metavar="N", help=f"How many tracks. By default {DEFAULT_LENGTH}.")
]
MinutesOption = Annotated[float | None, typer.Option(metavar="M", help="Or how many minutes.")]
ArtistsOption = Annotated[Names, _rule("NAME", "Only this artist. Repeatable.", "--artist")]
ExcludeArtistsOption = Annotated[
    Names, _rule("NAME", "Not this artist. Repeatable.", "--exclude-artist")
]
GenresOption = Annotated[Names, _rule("NAME", "Only this genre. Repeatable.", "--genre")]
ExcludeGenresOption = Annotated[
    Names, _rule("NAME", "Not this genre. Repeatable.", "--exclude-genre")
]
ExcludeTracksOption = Annotated[
    Names, _rule("ID", "Not this track. Repeatable.", "--exclude-track")
]
MinYearOption = Annotated[int | None, _rule("YEAR", "Released in or after this year.")]
MaxYearOption = Annotated[int | None, _rule("YEAR", "Released in or before this year.")]
MinSecondsOption = Annotated[float | None, _rule("S", "No shorter track than this.")]
MaxSecondsOption = Annotated[float | None, _rule("S", "No longer track than this.")]
WhereOption = Annotated[
    Names, _rule("TEST", 'A condition on any column, such as "tempo>=120". Repeatable.')
]
IncludeOption = Annotated[
    Names, _rule("KIND", f"Let in what usually stays out: {', '.join(KINDS)}. Repeatable.")
]
RestedDaysOption = Annotated[float | None, _rule("DAYS", "Nothing heard this recently.")]
MainVersionsOption = Annotated[
    bool | None,
    _rule(None, "Only the most popular version of each song.", "--main-versions/--any-versions"),
]
ArtistGapOption = Annotated[int | None, _gap("artist")]
AlbumGapOption = Annotated[int | None, _gap("album")]

AfterOption = Annotated[
    list[Path] | None,
    _station("FILE", "Follow on from this earlier --json result, and its tracks. Repeatable."),
]
PlayedOption = Annotated[
    Names, _station("ID[@TIME]", "A track just played, and its start. Repeatable, oldest first.")
]
TrackSeparationOption = Annotated[float | None, _separation("its song")]
ArtistSeparationOption = Annotated[float | None, _separation("any artist of it")]
AlbumSeparationOption = Annotated[float | None, _separation("its album")]
QuotasOption = Annotated[
    Names, _station("RULE", 'Such as "at least 2 an hour where year>=2025". Repeatable.', "--quota")
]
PinsOption = Annotated[
    Names, _station("N=TRACK", "Put this track at position N. Repeatable.", "--pin")
]
StrictOption = Annotated[
    bool | None, _station(None, "Fail rather than relax a rule or come up short.", "--strict")
]
