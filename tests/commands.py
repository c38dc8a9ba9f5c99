"""Running commands in the tests' own process."""

from typer.testing import CliRunner

from tunehelm.cli.app import app


def invoke(line, *, code=0, stdin=None):
    """line: a list of words, or text for a shell. An exception with a traceback fails the test."""
    words = line if isinstance(line, str) else list(map(str, line))
    result = CliRunner().invoke(app, words, input=stdin, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result
