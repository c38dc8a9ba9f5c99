import pytest
from stores import TRACKS

from tunehelm import InputError, Library
from tunehelm.store.listeners import listener_id, stored_spelling
from tunehelm.store.place import URL_VARIABLE


def test_a_failed_first_import_into_postgresql_leaves_no_home(empty_url, tmp_path, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, empty_url)
    (tmp_path / "tracks.csv").write_text(TRACKS, encoding="utf-8")
    with Library.open(tmp_path / "home") as library:
        with pytest.raises(InputError, match=r"missing\.csv"):
            library.import_path(tmp_path / "missing.csv")
        assert not library.home.exists()
        library.import_path(tmp_path / "tracks.csv")
        with pytest.raises(InputError, match=r"missing\.csv"):
            library.import_path(tmp_path / "missing.csv")
        assert library.home.exists()


def test_a_listener_is_found_in_any_letter_case_of_any_script(home):
    with home.store.transaction(write=True) as connection:
        listener_id(connection, "Åse")
        assert [stored_spelling(connection, it) for it in ("åSE", "Ase")] == ["Åse", "Ase"]
