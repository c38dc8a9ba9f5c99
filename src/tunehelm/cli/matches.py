"""`tunehelm matches`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import Column, show, show_json, show_table
from tunehelm.library import Library

if TYPE_CHECKING:
    from tunehelm.services.matches import Entry, Question

app = typer.Typer(
    epilog=options.examples(
        "tunehelm matches",
        'tunehelm matches link 812 "pike gravel"',
        'tunehelm matches show "pike gravel"',
        "tunehelm matches split 812",
        "tunehelm matches undo 812",
    )
)

Number = Annotated[int, typer.Argument(metavar="ENTRY", help="An entry's number, as listed.")]
Track = Annotated[str, typer.Argument(metavar="TRACK", help="A track's id, path or words.")]
_ENTRY = Column("Entry", numeric=True)


@app.callback(invoke_without_command=True)
def run(
    context: typer.Context,
    top: Annotated[int, typer.Option(metavar="N", help="How many to list.")] = 20,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """List doubtful and unmatched tracks, most played first, and link or split them."""
    context.obj = home or context.obj
    if context.invoked_subcommand:
        return
    with options.open_library(context, home) as library:
        matches = library.matches(top)
    if as_json:
        show_json(matches.model_dump())
    elif not matches.entries:
        show("Nothing is doubtful or unmatched.")
    else:
        columns = [
            _ENTRY,
            Column("Plays", numeric=True),
            Column("State"),
            Column("Track"),
            Column("Id"),
        ]
        show_table(columns, [row for entry in matches.entries for row in _rows(entry)])
        show(f"{matches.doubtful:,} doubtful and {matches.unmatched:,} unmatched in all.")
        show("To say which track an entry is: tunehelm matches link ENTRY ID")
        if matches.doubtful:
            show("To refuse a doubtful match: tunehelm matches split ENTRY")


@app.command("show")
def show_entries(
    context: typer.Context,
    track: Track,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """List the entries that make up a track, and how each was matched."""
    with options.open_library(context, home) as library:
        entries = library.entries_of(track)
    if as_json:
        show_json({"entries": [entry.model_dump() for entry in entries]})
        return
    show(f"Track {entries[0].track_id}")
    rows = [[str(it.number), it.source, _label(it), it.matched_by] for it in entries]
    show_table([_ENTRY, Column("Source"), Column("Track"), Column("Matched by")], rows)


@app.command()
def link(
    context: typer.Context, entry: Number, track: Track, home: options.HomeOption = None
) -> None:
    """Say that an entry is this track."""
    with options.open_library(context, home) as library:
        _tell_where(library, library.link_match(entry, track))


@app.command()
def split(context: typer.Context, entry: Number, home: options.HomeOption = None) -> None:
    """Say that an entry is not the track that it was matched to."""
    with options.open_library(context, home) as library:
        _tell_where(library, library.split_match(entry))


@app.command()
def undo(context: typer.Context, entry: Number, home: options.HomeOption = None) -> None:
    """Take back a link or a split, and match the entry as usual."""
    with options.open_library(context, home) as library:
        _tell_where(library, library.undo_match(entry))


@app.command()
def decided(
    context: typer.Context, home: options.HomeOption = None, as_json: options.JsonOption = False
) -> None:
    """List your links and splits."""
    with options.open_library(context, home) as library:
        decisions = library.match_decisions()
    if as_json:
        show_json({"entries": [decision.model_dump() for decision in decisions]})
    elif not decisions:
        show("You have linked or split nothing.")
    else:
        rows = [[str(it.number), it.kind, _label(it), it.track_id] for it in decisions]
        show_table([_ENTRY, Column("Kind"), Column("Track"), Column("Id")], rows)


def _rows(entry: "Question") -> list[list[str]]:
    rows = [[str(entry.number), f"{entry.plays:,}", entry.state, _label(entry), ""]]
    for it in entry.candidates:
        note = "taken as" if it.track_id == entry.track_id else "perhaps"
        rows.append(["", "", f"  {note}", f"{_label(it)}: {it.difference}", it.track_id])
    return rows


def _label(entry: "Entry") -> str:
    names = " - ".join(filter(None, [", ".join(entry.artists), entry.title]))
    minutes, seconds = divmod((entry.duration_ms or 0) // 1000, 60)
    details = ", ".join(
        filter(None, [entry.album, f"{minutes}:{seconds:02}" if entry.duration_ms else ""])
    )
    return (names or entry.path or entry.track_id) + (f" [{details}]" if details else "")


def _tell_where(library: Library, entry: "Entry") -> None:
    head = library.entries_of(entry.track_id)[0]
    where = "a track of its own" if head.number == entry.number else _label(head)
    show(f"Entry {entry.number}, {_label(entry)}, is now {where} (id {entry.track_id}).")
