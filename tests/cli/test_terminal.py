import logging
import sys

import pytest
from rich.cells import cell_len

from tunehelm.cli.terminal import Bars, Column, log_as_text, show_table, tell

COLUMNS = [Column("#", numeric=True), Column("Title"), Column("Nothing"), Column("Year", True)]


def test_a_piped_table_is_aligned_and_drops_empty_columns(capsys):
    show_table(COLUMNS, [["9", "東京", "", "1999"], ["10", "a\nb c", "", ""]])
    assert capsys.readouterr().out.splitlines() == [
        " #  Title   Year",
        " 9  東京    1999",
        r"10  a\nb c",
    ]


def test_a_long_title_keeps_the_columns_in_line(capsys):
    show_table(COLUMNS, [["1", "x" * 200, "", "1999"], ["2", "Short", "", "2004"]])
    assert [len(line) for line in capsys.readouterr().out.splitlines()] == [209] * 3


def test_a_warning_and_a_stage_hold_no_escapes(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    log_as_text()
    logging.getLogger("tunehelm").warning("%s failed.", "\x1b[2J")
    Bars()("Reading a\nb", 0)
    assert capsys.readouterr().err == "\\x1b[2J failed.\nReading a\\nb...\n"


def test_a_table_fits_a_terminal_and_shows_markup_as_text(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "dumb")
    show_table(COLUMNS, [["1", "[/bold] :fire: \x1b]0;x\x07 " + "z" * 200, "", "1999"]])
    shown = capsys.readouterr().out
    assert r"[/bold] :fire: \x1b]0;x\x07" in shown
    assert shown.count("z") == 200
    assert max(map(cell_len, shown.splitlines())) <= 80


def test_a_message_keeps_its_lines_and_no_escapes(capsys):
    tell("No match.\n  Did you mean \x1b[31mRed?")
    assert capsys.readouterr().err == "No match.\n  Did you mean \\x1b[31mRed?\n"


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_goes_to_stderr(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    with Bars() as bars:
        for stage, done in [("Reading", 0), ("Reading", 1), ("Reading [/a].csv", 0.5)]:
            bars(stage, done)
    shown = capsys.readouterr()
    assert shown.out == ""
    if terminal:
        assert "Reading [/a].csv" in shown.err
        assert "50%" in shown.err
    else:
        assert shown.err == "Reading...\nReading [/a].csv...\n"
