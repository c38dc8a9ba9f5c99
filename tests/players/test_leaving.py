"""When a server gives way to files, or is forgotten."""

import pytest
from fake_players import Song
from music import music_folder

only_subsonic = pytest.mark.parametrize("server", ["subsonic"], indirect=True)


@only_subsonic
def test_a_track_heard_from_the_server_is_not_analysed_again_as_a_file(server, library, tmp_path):
    [file] = music_folder(tmp_path / "music", 1, seconds=2)
    server.songs = [Song("s0", "Song 0", "Artist 0", "Album 0", 2, "Artist 0/Song 0.flac", None)]
    server.songs[0].audio = file.read_bytes()
    library.sync()
    assert library.analyze(workers=1).analyzed == 1
    library.import_path(tmp_path / "music")
    again = library.analyze(workers=1)
    assert (again.analyzed, again.known, library.status().analyzed) == (0, 1, 1)
    assert library.train("random").method.data.sounds.rows.tolist() == [0]

    library.forget("subsonic")
    assert library.analyze(workers=1).analyzed == 1


@only_subsonic
def test_forgetting_a_server_says_that_its_logins_go(server, library, run):
    library.sync()
    assert "Its logins go too, for me." in run("forget", "subsonic", stdin="y\n").stderr
    assert library.connections() == []
