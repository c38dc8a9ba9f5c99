import pytest
from stores import TRACKS

from tunehelm import InputError, Library


@pytest.fixture
def tracks(tmp_path):
    (tmp_path / "tracks.csv").write_text(TRACKS, encoding="utf-8")
    return tmp_path / "tracks.csv"


def test_a_failed_first_import_leaves_nothing(tracks, tmp_path):
    with Library.open(tmp_path / "new" / "home") as library:
        with pytest.raises(InputError, match=r"missing\.csv"):
            library.import_path(tracks, tmp_path / "missing.csv")
        assert list(tmp_path.iterdir()) == [tracks]
        library.import_path(tracks)
        assert library.status().tracks == 3
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "tracks.csv"]


def test_two_first_imports_at_once_are_both_kept(tracks, tmp_path):
    home, other = tmp_path / "home", tmp_path / "other.csv"
    other.write_text("track_id,title,artist\nt4,Slate,Pike\n")

    def import_meanwhile(stage, done):
        if not home.exists():
            with Library.open(home) as second:
                second.import_path(other)

    with Library.open(home, progress=import_meanwhile) as library:
        library.import_path(tracks)
        assert library.status().tracks == 4
