"""A station's rules, on simulated libraries."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import numpy as np
import pytest
from toys import NOW, dataset, ids_of, track

from tunehelm import Engine, InputError, MixRequest, Quota, RuleError
from tunehelm.catalog.records import Standing
from tunehelm.mixing.radio_schema import RadioRequest

NINE = datetime(2025, 3, 3, 9, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


def engine_of(tracks, **history):
    return Engine.fit(dataset(tracks, [[tracks[0].id] * 2], **history), "markov")


def timed(id, artists=None, title=None, minutes=4, **columns):
    return track(id, artists or f"Singer {id}", title, duration_ms=60_000 * minutes, **columns)


def plain(count=60, new=0):
    return [timed(f"t{n}", year=2025 if n < new else 1990) for n in range(count)]


def minutes_in(mix, wanted):
    return [(it.starts_at - NINE) / MINUTE for it in mix.tracks if wanted(it)]


def tight_library():
    """32 artists and 128 songs, some in two versions or with a guest. 14 songs are new."""
    rng, tracks, facts = np.random.default_rng(0), [], {}
    for song in range(128):
        artist, guest = song % 32, (song * 7 + 3) % 32 if song % 9 == 4 else None
        for version in ["", " - Live"][: 1 + (song % 5 == 0)]:
            id, seconds = f"s{song}{version[-4:]}", int(rng.integers(150, 330))
            title = f"Tune {song}{'' if guest is None else f' (feat. Act {guest})'}{version}"
            columns = {"year": 2025 if song < 14 else 1990, "explicit": int(song % 3 == 0)}
            tracks.append(track(id, f"Act {artist}", title, album=f"Record {song % 64}", **columns))
            tracks[-1].columns["duration_ms"] = 1000 * seconds
            keys = {("track", song), ("album", song % 64), ("artist", artist)}
            facts[id] = (
                keys | ({("artist", guest)} if guest is not None else set()),
                seconds,
                columns,
            )
    return tracks, facts


def test_168_chained_hours_keep_every_separation_and_quota():
    tracks, facts = tight_library()
    engine, apart = engine_of(tracks), {"track": 240, "artist": 60, "album": 120}
    rules = {f"{kind}_separation": minutes for kind, minutes in apart.items()}
    quotas = ["at least 2 an hour where year=2025", "at most 4 an hour where explicit=true"]
    now, log = NINE, []
    for hour in range(1, 169):
        minutes = 60 * hour - (now - NINE) / MINUTE
        asked = {"now": now, "minutes": minutes, "played": log[-90:], "quotas": quotas, **rules}
        mix = engine.mix(seed=hour, strict=True, **asked)
        now, log = mix.ends_at, log + mix.tracks
    clock, ended, new, explicit = 0, {}, Counter(), Counter()
    for pick in log:
        keys, seconds, columns = facts[pick.id]
        assert pick.starts_at == NINE + timedelta(seconds=clock)
        assert all(clock - ended.get(key, -1e9) >= 60 * apart[key[0]] for key in keys)
        new[clock // 3600] += columns["year"] == 2025
        explicit[clock // 3600] += columns["explicit"]
        clock += seconds
        ended |= dict.fromkeys(keys, clock)
    assert abs(clock - 168 * 3600) <= 60
    assert min(new[hour] for hour in range(168)) >= 2
    assert max(explicit.values()) <= 4


def test_a_start_adds_times_and_changes_no_track():
    engine = engine_of(plain())
    bare, dated = engine.mix("t1", seed=3), engine.mix("t1", seed=3, now="2025-03-03T09:00+05:30")
    assert ids_of(bare) == ids_of(dated)
    assert bare.ends_at is None and bare.tracks[0].starts_at is None
    said = json.loads(json.dumps(dated.model_dump()))
    assert said["tracks"][1]["starts_at"] == "2025-03-03T09:04:00+05:30"
    assert said["ends_at"] == "2025-03-03T10:20:00+05:30"


def test_a_track_with_no_length_counts_as_the_median():
    tracks = [timed("a", minutes=2), timed("b", minutes=3), timed("c", minutes=9), track("d", "D")]
    mix = engine_of(tracks).mix(now=NINE, length=4)
    assert mix.ends_at == NINE + 17 * MINUTE
    assert mix.notes == ["The length counts 1 track with no duration as 3:00, the median."]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (timed("x", "Pike"), timed("y", ("Zoë", "Pike"))),
        (timed("x", "Zoë", "Gravel (feat. Pike & Moth)"), timed("y", "The Moth")),
        (timed("x", "Zoë", "Gravel (with Pike)"), timed("y", "Moth", "Salt ft. Pike")),
    ],
)
def test_artist_separation_counts_guests_from_the_end_of_a_track(before, after):
    engine = engine_of([before, after])
    asked = {"length": 1, "artist_gap": 0, "artist_separation": 30, "strict": True}
    asked["played"] = [{"id": "x", "starts_at": NINE}]
    assert ids_of(engine.mix(now=NINE + 34 * MINUTE, **asked)) == ["y"]
    with pytest.raises(RuleError, match=r"Artist separation of 30 minutes .* track 1 .*09:33"):
        engine.mix(now=NINE + 33 * MINUTE, **asked)


def test_plays_with_no_times_ran_up_to_the_start():
    engine = engine_of(plain(4))
    mix = engine.mix(played=["t0", "t1", "t2", "t3", "advert"], track_separation=12, length=8)
    assert ids_of(mix) == ["t0", "t1", "t2", "t3"] * 2
    assert "'advert'" in mix.notes[0]


@pytest.mark.parametrize("version", ["Gravel - Live", "Gravel (The Long Way Home)"])
def test_track_separation_covers_logged_versions_and_never_yields(version):
    tracks = [timed("a", "Pike", "Gravel"), timed("b", "Pike", version), timed("c")]
    engine = engine_of(tracks, sessions=[("air", NOW, ["a"])])
    now = datetime.fromtimestamp(NOW, UTC) + 30 * MINUTE
    mix = engine.mix(listener="air", now=now, track_separation=60, length=3)
    assert ids_of(mix) == ["c"]
    assert "no song keeps the track separation of 60 minutes" in mix.notes[-1]


@pytest.mark.parametrize("seed", range(5))
def test_a_quota_is_spread_over_each_hour(seed):
    quota = Quota(where="year=2025", at_least=3, at_most=3, per="hour")
    mix = engine_of(plain(300, 20)).mix(now=NINE, minutes=180, quotas=[quota], seed=seed)
    starts = minutes_in(mix, lambda it: it.year == 2025)
    assert [int(start // 60) for start in starts] == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert max(later - earlier for earlier, later in pairwise([0, *starts, 180])) <= 32
    assert not mix.notes


def test_a_scarce_stock_lasts_to_the_end():
    tracks = plain(90, 10)
    engine = Engine.fit(dataset(tracks, [[it.id for it in tracks]] * 50), "markov")
    mix = engine.mix(now=NINE, minutes=300, quotas=["at least 2/hour: year=2025"], strict=True)
    hours = Counter(start // 60 for start in minutes_in(mix, lambda it: it.year == 2025))
    assert list(hours.values()) == [2] * 5


def test_the_hour_counts_what_played_in_it_once():
    engine = engine_of(plain(30, 25), sessions=[("air", NINE.timestamp() + 20, ["t0"])])
    asked = {"now": NINE + 44 * MINUTE, "minutes": 16, "listener": "air", "strict": True}
    played = [{"id": "t0", "starts_at": NINE}, {"id": "t1", "starts_at": NINE + 4 * MINUTE}]
    mix = engine.mix(played=played, quotas=["exactly 3 an hour where year=2025"], **asked)
    assert [it.year for it in mix.tracks].count(2025) == 1


def test_quotas_of_the_mix_share_its_places_with_pins():
    quotas = ["exactly 4 where year=2025", "at least 6 where year=1990"]
    pins = [{"position": 10, "track": "t0"}]
    mix = engine_of(plain(200, 20)).mix(length=10, quotas=quotas, pins=pins, strict=True)
    assert Counter(it.year for it in mix.tracks) == {2025: 4, 1990: 6}


def test_a_quota_yields_before_a_separation_and_strict_names_its_hour():
    tracks = [timed(f"n{n}", "Pike", year=2025) for n in range(5)] + plain(40)
    asked = {"now": NINE, "minutes": 60, "artist_separation": 60}
    asked["quotas"] = ["at least 2 an hour where year=2025"]
    mix, place = engine_of(tracks).mix(**asked), "in the hour from 2025-03-03 09:00, which has 1"
    assert mix.notes == [f"The quota [at least 2 an hour where year=2025] yielded {place}."]
    with pytest.raises(RuleError, match=place):
        engine_of(tracks).mix(strict=True, **asked)


def test_strict_fails_for_a_gap_and_for_a_short_mix():
    engine = engine_of([timed(f"t{n}", "Pike") for n in range(3)])
    with pytest.raises(RuleError, match="artist gap of 3 does not hold at track 2"):
        engine.mix(length=2, strict=True)
    with pytest.raises(RuleError, match="has 3 of 5 tracks"):
        engine.mix(length=5, artist_gap=0, strict=True)


@pytest.mark.parametrize("seed", range(5))
def test_pins_keep_their_places_and_their_distance(seed):
    tracks = [timed(f"p{n}", "Pike", year=1990) for n in range(40)] + plain(12)
    engine = engine_of([*tracks, timed("ident", "Studio", minutes=0.2)])
    pins = [{"position": 1, "track": "ident"}, {"position": 7, "track": "p0"}]
    asked = {"pins": pins, "where": "year=1990", "artist_separation": 20, "strict": True}
    ids = ids_of(engine.mix(length=12, seed=seed, **asked))
    assert (ids[0], ids[6], len(set(ids))) == ("ident", "p0", 12)
    assert [id for id in ids if id[0] == "p"] == ["p0"]


def test_a_pin_past_the_end_of_a_timed_mix_comes_last():
    mix = engine_of(plain()).mix(minutes=20, pins=[{"position": 9, "track": "t5"}])
    assert ids_of(mix)[4:] == ["t5"]
    assert mix.notes == ["The pin at 9 yielded at track 5: the mix ends."]


def test_pins_and_separation_hold_on_a_journey():
    tracks = [timed(f"p{n}", "Pike") for n in range(40)] + plain(30)
    pins = [{"position": 3, "track": "t5"}]
    asked = {"toward": "p0", "pins": pins, "artist_separation": 60, "strict": True}
    ids = ids_of(engine_of(tracks).mix("t1", length=8, **asked))
    assert (ids[2], [id for id in ids if id[0] == "p"], ids[7:]) == ("t5", ["p0"], ["p0"])


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"quotas": ["two new ones"]}, "Cannot read the quota"),
        ({"quotas": [{"where": "year=1"}]}, "needs at_least"),
        ({"quotas": [{"where": "year=1", "at_least": 1, "per": "day"}]}, "one of hour, mix"),
        ({"quotas": ["at most 1 where mood=sad"]}, "No track has the column"),
        ({"pins": [{"position": 21, "track": "t1"}]}, "the length is 20"),
        ({"pins": [{"position": 1, "track": "t1"}] * 2}, "Two tracks"),
        ({"pins": [{"position": 1, "track": "gone"}]}, "available to play"),
        ({"pins": [{"position": 1, "track": "t1"}], "exclude_tracks": "t1"}, "excluded"),
        ({"played": [{"id": "t1", "starts_at": NINE}], "now": NINE - 60 * MINUTE}, "time zones"),
        ({"played": [{"id": "t1", "time": NINE}]}, "no field 'time'"),
        ({"artist_separation": -1}, "artist_separation must be a number from 0"),
    ],
)
def test_bad_requests_name_their_cause(asked, cause):
    with pytest.raises(InputError, match=cause):
        engine_of([*plain(5), timed("gone", standing=Standing.WITHDRAWN)]).mix(**asked)


def test_a_request_survives_json_and_a_radio_refuses_it():
    asked = MixRequest(played=["t1"], quotas=["at most 1 an hour where year=1"])
    assert MixRequest(**asked.model_dump(mode="json")) == asked
    with pytest.raises(InputError, match="takes no played"):
        RadioRequest(played=["t1"])
