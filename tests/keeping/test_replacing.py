from pathlib import Path

import pytest

from tunehelm import atomic


def test_a_file_that_is_held_open_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    """As on Windows."""
    refusals, replace = iter([True] * 2 + [False] + [True] * 3), Path.replace

    def replace_unless_open(draft, path):
        if next(refusals):
            raise PermissionError
        replace(draft, path)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    monkeypatch.setattr(atomic, "_PAUSES_SECONDS", (0, 0))
    atomic.replace_file(tmp_path / "current", b"new")
    with pytest.raises(PermissionError):
        atomic.replace_file(tmp_path / "current", b"newer")
    assert [it.read_bytes() for it in tmp_path.iterdir()] == [b"new"]
