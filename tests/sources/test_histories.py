"""Each service's sample export, whose right counts are known."""

import json
import random
import time
from datetime import datetime

import pytest
from field_faults import field_fault
from readings import batch_of
from stores import SAMPLES, Home

from tunehelm.catalog.batch import Count
from tunehelm.catalog.mentions import Codes
from tunehelm.errors import InputError

ACTIVITY = "apple/current/Apple Music Play Activity.csv"
DAILY = "apple/current/Apple Music - Play History Daily Tracks.csv"
LIBRARY_TRACKS = "apple/current/Apple Music Library Tracks.json.zip"
EXTENDED = "spotify_extended/Streaming_History_Audio_2019-2024_0.json"
LISTENBRAINZ_ZIP = "listenbrainz/listenbrainz_sample_listener_1709400000.zip"
SALT_ROAD_MBID = "7dcacb57-e22f-4d2e-a3e3-471e4b9017b5"


def samples(*patterns):
    found = [sorted(SAMPLES.glob(pattern)) for pattern in patterns]
    assert all(found)
    return [path for paths in found for path in paths]


def titled(batch):
    return {mention.title: mention for mention in batch.mentions}


def by_title(batch, tallies):
    pairs = zip(tallies.tracks, tallies.values, strict=True)
    return {batch.mentions[track].title: value for track, value in pairs}


def heard(batch):
    """Each listen's title and start, in the order of their starts."""
    rows = sorted(set(zip(batch.listens.times, batch.listens.tracks, strict=True)))
    return [(batch.mentions[track].title, time) for time, track in rows]


def at(clock):
    return datetime.fromisoformat(f"2024-03-01T{clock}Z").timestamp()


@pytest.mark.parametrize(
    ("patterns", "plays", "skips", "tracks", "left_out"),
    [
        (["spotify_account/StreamingHistory_music_*"], 5, 2, 5, 3),
        (["spotify_account/StreamingHistory_*"], 5, 2, 5, 4),
        ([EXTENDED], 6, 2, 6, 7),
        (["spotify_extended"], 6, 2, 6, 8),
        (["spotify_extended.zip"], 6, 2, 6, 8),
        (["spotify_extended_old/endsong_0.json"], 2, 2, 4, 2),
        (["lastfm/headerless.csv"], 6, 0, 5, 3),
        (["lastfm/recenttracks-*.json"], 6, 0, 5, 3),
        (["lastfm/api_page?.json"], 6, 0, 5, 3),
        (["lastfm/recenttracks-*.csv"], 6, 0, 5, 2),
        (["lastfm/lastfmstats-*.csv"], 6, 0, 5, 2),
        (["lastfm/lastfmstats-*.json"], 6, 0, 5, 2),
        (["lastfm/api_single_extended.json"], 1, 0, 1, 0),
        (["lastfm"], 6, 0, 5, 3 * 9 + 3 * 8 + 1 - 6),
        ([LISTENBRAINZ_ZIP], 6, 0, 5, 1),
        (["listenbrainz/*_lb-*.json"], 6, 0, 5, 0),
        (["listenbrainz/api_listens.json"], 6, 0, 5, 0),
        (["listenbrainz/submit_single_navidrome.json"], 1, 0, 1, 0),
        (["listenbrainz/submit_playing_now.json"], 0, 0, 0, 1),
        (["listenbrainz/submit_import.json"], 2, 0, 2, 0),
        (["apple/older/*.csv"], 3, 1, 4, 5),
        ([ACTIVITY, DAILY], 2, 1, 3, 6),
        ([LIBRARY_TRACKS, ACTIVITY], 2, 1, 3, 6),
        (["apple/current"], 2, 1, 3, 6),
        ([ACTIVITY], 0, 0, 0, 9),
        ([DAILY], 3, 1, 3, 0),
        (["youtube/watch-history.json"], 6, 0, 5, 4),
        (["youtube/Wiedergabeverlauf.json"], 2, 0, 2, 0),
        (["rockbox"], 4, 1, 5, 2),
        (["apple/Library.xml"], 16, 5, 5, 2 + 3),
        (["beets/library.db"], 12, 0, 4, 0),
    ],
)
@field_fault("listen told twice")
def test_counts_after_one_import_and_after_two(home, patterns, plays, skips, tracks, left_out):
    for again in (False, True):
        summary = home.add(*samples(*patterns))
        status = home.status
        assert (status.plays, status.skips, status.tracks) == (plays, skips, tracks)
        assert sum(summary.left_out.values()) == left_out
        assert status.listeners == bool(plays)
        if again:
            assert not any(count.added or count.updated for count in summary.counts.values())


@pytest.mark.parametrize(
    ("pattern", "playlists", "entries", "tracks", "left_out"),
    [
        ("spotify_account/Playlist1.json", 3, 7, 6, 1),
        ("exportify/app_en_full.csv", 1, 6, 5, 1),
        ("exportify/app_de.csv", 1, 6, 5, 1),
        ("exportify/app_ja.csv", 1, 6, 5, 1),
        ("exportify/net_bom.csv", 1, 6, 5, 1),
        ("apple/Library.xml", 3, 4, 5, 5),
    ],
)
def test_playlist_counts(home, pattern, playlists, entries, tracks, left_out):
    for state in ("added", "known"):
        summary = home.add(*samples(pattern))
        assert summary.counts["playlists"] == Count(**{state: playlists})
        assert summary.counts["playlist entries"] == Count(**{state: entries})
        assert (home.status.tracks, sum(summary.left_out.values())) == (tracks, left_out)


@pytest.mark.parametrize(
    ("pattern", "liked", "disliked"),
    [
        ("spotify_account/YourLibrary.json", 3, 1),
        (LISTENBRAINZ_ZIP, 1, 1),
        ("lastfm/api_single_extended.json", 1, 0),
    ],
)
def test_likes_after_one_import_and_after_two(home, pattern, liked, disliked):
    for _ in range(2):
        home.add(*samples(pattern))
        assert sorted(home.data.ratings.values) == [-1] * disliked + [1] * liked


def test_a_zip_gives_what_its_folder_gives(tmp_path):
    zipped, unpacked = Home(tmp_path / "a"), Home(tmp_path / "b")
    zipped.add(*samples("spotify_account.zip"))
    unpacked.add(*samples("spotify_account"))
    assert zipped.view == unpacked.view
    assert (zipped.status.plays, zipped.status.skips, zipped.status.playlists) == (5, 2, 3)


@field_fault("listen told twice")
def test_one_listen_from_several_sources_counts_once(home):
    """Each of these has Salt Road at noon. Last.fm has it again at 12:25, and Spotify at 14:31."""
    paths = samples(EXTENDED, "lastfm/headerless.csv", "apple/older", "youtube/Wieder*", "rockbox")
    home.add(*paths, timezone="UTC")
    view = home.view
    listens = [pair for _, *both in view["sessions"] for pair in zip(*both, strict=True)]
    times = [time for id_, time in listens if view["tracks"][id_]["title"] == "Salt Road"]
    assert times == [at("12:00:00"), at("12:25:00"), at("14:31:26")]


def test_all_the_sources_in_any_order(tmp_path):
    paths = samples("spotify_*.zip", "spotify_extended_old", "lastfm/headerless.csv", "exportify")
    paths += samples(LISTENBRAINZ_ZIP, "apple/older", "apple/Library.xml", "youtube", "rockbox")
    paths += samples("beets", "lastfm/api_page?.json", "apple/current")
    together = Home(tmp_path / "together")
    together.add(*paths, timezone="UTC")
    assert together.status.listeners == 1
    for seed in range(2):
        home = Home(tmp_path / str(seed))
        for path in random.Random(seed).sample(paths, len(paths)):
            home.add(path, timezone="UTC")
        assert home.status == together.status
        assert home.view["sessions"] == together.view["sessions"]


def test_an_export_belongs_to_the_named_listener_and_not_to_the_services_user(home):
    paths = samples("spotify_extended_old", "lastfm/lastfmstats-*.csv", "exportify/app_de.csv")
    home.add(*paths, listener="ann")
    assert {listener for listener, *_ in home.view["sessions"]} == {"ann"}
    home.add(paths[-1], listener="bo")
    assert home.status.playlists == 2


def test_spotify_listens_start_when_playback_did():
    batch = batch_of(*samples(EXTENDED))
    assert heard(batch)[1] == ("Salt Road", at("12:00:00"))
    # Both were played offline, and reported at 14:30.
    assert heard(batch)[5:7] == [("Hello, Gravel", 1709299400), ("#1 Signal", 1709299601)]
    assert batch.report.left_out["podcast, audiobook or video"] == 2
    assert set(batch.listens.shuffled) == {0}
    assert titled(batch)["None"].codes == Codes(spotify="1TlSF5rlRpa0w71Kh6q9ve")


def test_spotify_rows_that_share_a_minute_keep_their_order():
    batch = batch_of(*samples("spotify_account/StreamingHistory_music_0.json"))
    titles = [title.split()[0] for title, _ in heard(batch)]
    assert titles == ["Salt", "Harbour", "Café", "Hello,", "夜の地図", "Salt"]


def test_spotify_likes_bans_and_local_files():
    library = batch_of(*samples("spotify_account/YourLibrary.json"))
    liked = {"Salt Road": 1, 'Café "Noir"': 1, "Hello, Gravel": 1}
    assert by_title(library, library.ratings) == liked | {"#1 Signal": -1}
    assert (len(library.mentions), library.report.left_out.total()) == (5, 3)
    tracks = titled(batch_of(*samples("spotify_account/Playlist1.json")))
    local = tracks["Take 2: Café"]
    assert (local.artists, local.album) == (("Garage Moth",), "Demos")
    assert (local.columns, tracks["untitled jam"].artists) == ({"duration_ms": 153_000}, ())


@pytest.mark.parametrize(
    ("name", "with_features"), [("app_en_full", 4), ("app_de", 0), ("app_ja", 0), ("net_bom", 2)]
)
def test_exportify_tracks(name, with_features):
    batch = batch_of(*samples(f"exportify/{name}.csv"))
    tracks = titled(batch)
    assert tracks["Hello, Gravel"].artists == ("Pike, Finch & Wren",)
    assert tracks["Two Shores"].artists == ("Marrow Lanterns", "Zoë Ångqvist")
    assert tracks["Hello, Gravel"].columns.items() >= {"year": 1974, "duration_ms": 201_000}.items()
    assert tracks["Salt Road"].codes.isrc == ("" if name == "net_bom" else "ZZAAA9800214")
    assert sum(track.columns.get("tempo") == 121.03 for track in tracks.values()) == with_features
    assert batch.playlists.names == (name.replace("_", " "),)


def test_exportify_optional_columns_in_another_language(home):
    english = (SAMPLES / "exportify/app_en_full.csv").read_text("utf-8").split("\n")
    german = (SAMPLES / "exportify/app_de.csv").read_text("utf-8").split("\n")[0]
    header = german + "".join(f",Spalte {number}" for number in range(16))
    batch = batch_of(home.write("\n".join([header, *english[1:]]), "liked.csv"))
    track = titled(batch)["Salt Road"]
    assert (track.genres, track.columns["valence"]) == (("indie folk", "slowcore"), 0.48)
    assert track.columns["label"] == "Sample Records"
    assert list(batch.ratings.values) == [1] * 5


def test_lastfm_loves_and_errors(home):
    batch = batch_of(*samples("lastfm/api_single_extended.json"))
    assert by_title(batch, batch.ratings) == {"Salt Road": 1}
    assert batch.mentions[0].codes.mbid == SALT_ROAD_MBID
    with pytest.raises(InputError, match=r"error 29 \(Rate limit exceeded\)"):
        home.add(*samples("lastfm/api_error.json"))


def test_listenbrainz_loves_hates_and_codes():
    batch = batch_of(*samples(LISTENBRAINZ_ZIP))
    assert by_title(batch, batch.ratings) == {"Salt Road": 1, "Harbour Lights - 2011 Remaster": -1}
    assert sum(not track.codes.mbid for track in batch.mentions) == 2
    assert titled(batch)["Hello, Gravel"].codes[1:] == ("ZZAAA9800201", "4VBskDDTAFsgPZGpjGWzAC")
    assert titled(batch)['Café "Noir"'].columns == {"duration_ms": 243_000}


def test_listenbrainz_copies_of_spotify_listens_are_moved_to_their_start(home):
    info = {"submission_client": "ListenBrainz Archive Importer", "ms_played": 230_000}
    info["spotify_artist_ids"] = ["a", "b"]
    metadata = {"track_name": "Two Shores", "artist_name": "Marrow, Zoë", "additional_info": info}
    listen = {"listened_at": at("12:03:50"), "track_metadata": metadata}
    batch = batch_of(home.write(json.dumps(listen)))
    assert heard(batch) == [("Two Shores", at("12:00:00"))]
    assert batch.mentions[0].artists == ("Marrow", "Zoë")


def test_apple_joins_a_paused_listen_and_says_what_it_lacks():
    batch = batch_of(*samples(ACTIVITY, DAILY))
    assert heard(batch)[2] == ('Café "Noir"', at("12:03:40"))
    assert list(batch.listens.ms_played) == [214_000, 4000, 243_000]
    assert titled(batch)["Harbour Lights - 2011 Remaster"].artists == ("Marrow Lanterns",)
    assert "whole zip" in batch_of(*samples(ACTIVITY)).report.notes[0]


def test_apple_takes_artists_from_the_library_where_title_and_album_agree(home):
    home.add("title,artist,album\nSalt Road,Marrow Lanterns,Tidewater\n夜の地図,Other,Covers\n")
    home.add(*samples(ACTIVITY))
    assert (home.status.plays, home.status.tracks) == (1, 2)


def test_apple_does_not_guess_between_two_artists(home):
    daily = (SAMPLES / DAILY).read_text("utf-8") + "Sweden,9,AUDIO,1,1,1,,,1,0,,9,Other - Salt Road"
    batch = batch_of(*samples(ACTIVITY), home.write(daily))
    assert "Salt Road" not in titled(batch)
    assert batch.report.left_out["several artists have this title"] == 1


def test_apples_daily_totals_are_not_added_to_its_listens(home):
    home.add(*samples("apple/older"))
    home.add(*samples(DAILY))
    # The totals know of one more play of Salt Road.
    assert (home.status.plays, home.status.skips) == (3 + 1, 1)


def test_itunes_ratings_paths_and_playlists(home):
    batch = batch_of(*samples("apple/Library.xml"))
    assert by_title(batch, batch.ratings) == {"Salt Road": 1, "Hello, Gravel": 1}
    assert [track.points_to for track in batch.mentions] == [
        ("C:/Music/Marrow Lanterns/01 Salt Road.flac",),
        ("/Users/sample/Music/Zoe\u0308 A\u030angqvist/02.mp3",),
        (),
        (),
        ("/Users/sample/Music/Track 07.mp3",),
    ]
    assert batch.playlists.names == ("Drive & Sing", "Top Rated", "Empty")
    assert batch.playlists.ordered == (True, False, True)
    xml = (SAMPLES / "apple/Library.xml").read_text("utf-8")
    # Three stars that are the track's own, a control code from a tag, and a date that is none.
    xml = xml.replace("Rating Computed", "X").replace("Nord", "No\x03rd").replace("06-08T", "")
    batch = batch_of(home.write(xml))
    assert by_title(batch, batch.ratings)['Café "Noir"'] == 0


def test_beets_items():
    salt_road, two_shores, cafe, untitled = batch_of(*samples("beets/library.db")).mentions
    assert (salt_road.columns["year"], salt_road.genres) == (1998, ("Rock", "Folk"))
    assert salt_road.codes == Codes(SALT_ROAD_MBID, "ZZAAA9800214")
    assert two_shores.artists == ("Marrow Lanterns", "Zoë Ångqvist")
    assert (cafe.points_to, untitled.points_to) == (("/elsewhere/Zoë/02.mp3",), ("__/00.mp3",))


def test_youtube_names(home):
    tracks = titled(batch_of(*samples("youtube/watch-history.json")))
    assert tracks["#1 Signal"].artists == ("DC/Volt",)
    assert tracks["Harbour Lights - 2011 Remaster"].artists == ("Marrow Lanterns",)
    german = (SAMPLES / "youtube/Wiedergabeverlauf.json").read_text("utf-8")
    other = german.replace(" angesehen", "").replace('"title": "', '"title": "Has visto ')
    for text in (german, other, german.replace("angesehen", "を視聴しました")):
        assert set(titled(batch_of(home.write(text)))) == {"Salt Road", 'Café "Noir"'}


def test_rockbox_times_are_in_the_machines_zone_by_default(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        first = heard(batch_of(*samples("rockbox/.scrobbler.log")))[0]
    time.tzset()
    assert first == ("Salt Road", at("17:00:00"))


def test_rockbox_times_are_local(home, tmp_path):
    home.add(*samples("rockbox"), timezone="Europe/Stockholm")
    assert home.view["sessions"][0][2][0] == at("11:00:00")
    log = (SAMPLES / "rockbox/.scrobbler.log").read_text("utf-8").replace("UNKNOWN", "UTC")
    other = Home(tmp_path / "other")
    other.add(log, timezone="Europe/Stockholm")
    assert other.view["sessions"][0][2][0] == at("12:00:00")
    with pytest.raises(InputError, match="'Mars' is not a time zone"):
        home.add(log, timezone="Mars")
