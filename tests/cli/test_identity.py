"""`matches`, `forget` and `status`, as a user meets them."""

import json
import re

import pytest
from stores import SAMPLES, Home, file, heard, row
from typer.testing import CliRunner

from tunehelm import Library
from tunehelm.cli.app import app
from tunehelm.errors import InputError

TIDE, GRAVEL = "f/tide.mp3", "f/gravel.mp3"


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path)
    home.tell(file("Pike | Tide", "/tide.mp3", seconds=200))
    home.tell(file("Pike | Gravel", "/gravel.mp3"))
    home.tide = home.tell(heard("Pike | Tide"), 7)
    home.typo = home.tell(heard("Pike | Gravle"), 1007, 2007, 3007)
    home.edit = home.tell(heard("Pike | Tide (Edit)", "spotify", seconds=201), 4007, 5007)
    home.tell(heard("Secretband | Secretsong", "spotify"), 7, listener="annabel")
    yield home
    home.store.close()


@pytest.fixture
def library(home):
    with Library.open(home.folder / "home") as library:
        yield library


def run(home, *arguments, typed=None):
    return CliRunner().invoke(
        app, ["--home", str(home.folder / "home"), *map(str, arguments)], typed
    )


def stored_bytes(home):
    return b"".join(it.read_bytes() for it in (home.folder / "home").rglob("*") if it.is_file())


def test_matches_lists_the_most_played_first_with_candidates(home):
    entries = json.loads(run(home, "matches", "--json").stdout)["entries"]
    assert [(it["title"], it["state"], it["plays"]) for it in entries] == [
        ("Gravle", "unmatched", 3),
        ("Tide (Edit)", "doubtful", 2),
        ("Secretsong", "unmatched", 1),
    ]
    assert [[it["track_id"] for it in entry["candidates"]] for entry in entries] == [
        [GRAVEL],
        [TIDE],
        [],
    ]
    assert "Pike - Gravel: other title" in run(home, "matches").stdout


def test_status_says_what_was_matched_and_what_would_help(home):
    text = run(home, "status").stdout
    assert "42.8% of plays" in text and "tunehelm matches" in text and "tunehelm analyze" in text
    run(home, "matches", "link", home.typo, "pike gravel")
    assert json.loads(run(home, "status", "--json").stdout)["matched"] == 6 / 7


def test_a_link_holds_through_later_imports_and_can_be_undone(home, library):
    assert run(home, "matches", "link", home.typo, GRAVEL).exit_code == 0
    home.tell(heard("Pike | Gravle", "apple", album="Tidewater", seconds=180), 6007)
    home.tell(row("t1", "Pike | Gravel"))
    assert home.played.count("t1") == 4
    assert [(it.number, it.kind) for it in library.match_decisions()] == [(home.typo, "link")]
    run(home, "matches", "undo", home.typo)
    assert (home.played.count("t1"), library.match_decisions()) == (0, [])


def test_a_split_holds_through_later_imports_and_can_be_undone(home, library):
    assert "a track of its own" in run(home, "matches", "split", home.tide).stdout
    home.tell(heard("Pike | Tide", "youtube"), 6007)
    assert home.played.count(TIDE) == 2
    library.undo_match(home.tide)
    assert home.played.count(TIDE) == 4
    assert [it.source for it in library.entries_of("/tide.mp3")][:2] == ["files", "lastfm"]


def test_a_link_moves_a_wrong_match_and_confirms_a_doubtful_one(home, library):
    assert library.link_match(home.tide, GRAVEL).track_id == GRAVEL
    assert library.link_match(home.edit, TIDE).matched_by == "your link"
    assert library.matches().doubtful == 0


def test_two_rows_of_a_table_cannot_be_linked(home, library):
    first, _ = home.tell(row("t1", "Moth | Demo")), home.tell(row("t2", "Moth | Demo"))
    with pytest.raises(InputError, match="stay two tracks"):
        library.link_match(first, "t2")
    assert library.match_decisions() == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["matches", "split", 10**30], "No entry has the number"),
        (["matches", "split", 1], "is named after entry 1"),
        (["matches", "undo", 3], "not linked or split"),
        (["matches", "link", 1, TIDE], "itself"),
        (["forget", "spotfy"], "Did you mean 'spotify'"),
        (["forget", "--listener", "bob"], "No listener is named 'bob'"),
        (["forget", "spotify"], "Nothing was forgotten"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(home, arguments, cause):
    revision, result = home.store.revision(), run(home, *arguments)
    assert (result.exit_code, cause in result.stderr, home.store.revision()) == (2, True, revision)


def test_forgetting_a_source_is_as_if_it_had_never_come(home):
    before = home.view, home.status
    home.tell(heard("Pike | Tide", "apple-music", album="Tidewater"), 9, 8007, ratings=1)
    home.tell(heard("Moth | Demo", "apple-music"), play_counts=3)
    assert "apple-music  2 tracks, 2 listens, 1 play count, 1 rating" in run(home, "forget").stdout
    assert (
        "removes the source apple-music" in run(home, "forget", "Apple Music", typed="y\n").stderr
    )
    assert (home.view, home.status) == before


def test_a_forgotten_listener_leaves_no_byte_in_the_store_or_the_models(home, library):
    library.mix([TIDE], method="markov")
    assert b"annabel" in stored_bytes(home) and b"Secretsong" in stored_bytes(home)
    assert run(home, "forget", "--listener", "Annabel", "--yes").exit_code == 0
    assert not re.search(b"annabel|secretband|secretsong", stored_bytes(home).lower())
    assert (library.status().models, home.status.plays) == ([], 6)
    assert [it.id for it in library.mix([TIDE], method="markov").tracks] == [GRAVEL]


def test_a_forgotten_listener_takes_the_playlists_of_their_export(home):
    export = str(SAMPLES / "spotify_account/Playlist1.json")
    assert "Listener: me (the home's owner" in run(home, "import", str(SAMPLES / "lastfm")).stdout
    run(home, "import", export)
    own = home.status.playlists
    run(home, "import", export, "--listener", "annabel")
    assert home.status.playlists == 2 * own > 0
    run(home, "forget", "--listener", "annabel", "--yes")
    assert home.status.playlists == own


def test_one_listeners_part_of_a_source_is_forgotten(home, library):
    assert library.forget("spotify", listener="me").counts == {"listens": 2}
    assert [it.counts["listens"] for it in library.holdings().listeners] == [1, 4]


def test_a_ban_outlives_the_source_that_named_its_track(home, library):
    library.ban("track", TIDE)
    library.forget("files")
    assert [ban.label for ban in library.bans()] == ["Pike - Tide"]
    assert home.store.fetch("PRAGMA foreign_key_check") == []
