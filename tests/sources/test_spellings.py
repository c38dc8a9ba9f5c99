"""Files as people save them give the clean file's result."""

import csv
import io
import json
import math
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from readings import batch_of

from tunehelm.sources.tables import values

CLEAN = 'track_id,title,artist,energy\n007,"Café, Noir",Zoë,0.5\n8,Salt Road,NA,0.25\n'
EXPECTED = {
    "007": {"standing": "LISTED", "title": "Café, Noir", "artists": ["Zoë"], "energy": 0.5},
    "8": {"standing": "LISTED", "title": "Salt Road", "artists": ["NA"], "energy": 0.25},
}
OBJECTS = [
    {"track_id": "007", "title": "Café, Noir", "artist": ["Zoë"], "energy": 0.5},
    {"artist": "NA", "track_id": 8, "title": "Salt Road", "energy": 0.25, "album": None},
]
NOON = 1710504000  # 2024-03-15T12:00:00Z


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n"),
        CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("é,", "e\u0301,").replace("t R", "t\u00a0R"),
        "My tracks,,,\nExported on Monday\n\n" + CLEAN,
        CLEAN + CLEAN,
        "sep=;\nTRACK_ID;Title;Artist;Energy\n007;Café, Noir;Zoë;0,5\n8; Salt Road ;NA;0,25",
        "track_id\ttitle\tartist\tenergy\n007\tCafé, Noir\tZoë\t.5\n8\tSalt Road\tNA\t2.5e-1\n",
        "# exported\n" + "\n\n".join(map(json.dumps, OBJECTS)),
        json.dumps(OBJECTS, indent=2),
    ],
)
def test_saved_forms(home, saved):
    home.add(saved)
    assert home.view["tracks"] == EXPECTED


def test_tsv_without_quoting(home):
    home.add('track_id\ttitle\tartist\n1\t"Noir\tA\n2\t12" Mix\tA\n3\tEnd\tA\n')
    assert [row["title"] for row in home.view["tracks"].values()] == ['"Noir', '12" Mix', "End"]


@pytest.mark.parametrize(
    "written",
    [
        ["1710504000", "1710504000000", "1710504000.25", "1710504000000000000", "20240315120000"],
        ["1,710,504,000", "1.710.504.000.000"],
        ["2024-03-15T14:00:00+02:00", "2024-03-15 12:00", "2024/03/15 12:00:00 UTC"],
        ["2024-03-15 13:00:00 +0100", "2024-03-15 12:00 PM", "2024.03.15 12:00"],
        ["15 Mar 2024, 12:00", "March 15th, 2024 at 12:00pm", "Fri, 15 Mar 2024 12:00:00 GMT"],
        ["15/03/2024 12:00", "15.03.24 12:00:00", "15-Mar-24 12:00"],
        ["3/15/2024 12:00:00 PM", "03/15/24 12:00"],
        ["15 Mar 2024 08:30:00 -0330", "2024-03-15 07:00:00 EST", "2024-03-15 12:00:00"],
        ["45366.5"],
    ],
)
def test_times(home, written):
    rows = (f'u{number},t,"{time}"\n' for number, time in enumerate(written))
    home.add("listener,track_id,time\n" + "".join(rows))
    assert [times for _, _, times in home.view["sessions"]] == [[NOON]] * len(written)


def test_a_time_zone_holds_for_clock_times_that_name_none(home):
    times = ["2024-03-15 13:00", "15 Mar 2024 1:00 PM", "2024-03-15T14:00:00+02:00", f"{NOON}"]
    rows = (f"u{at},t,{time}\n" for at, time in enumerate([*times, "2024-04-14 14:00:00"]))
    home.add("listener,track_id,time\n" + "".join(rows), timezone="Europe/Oslo")
    in_summer = [NOON + 30 * 86_400]
    assert [times for _, _, times in home.view["sessions"]] == [*[[NOON]] * 4, in_summer]


def test_one_clear_date_settles_the_others(home):
    home.add("track_id,time\na,01/03/2024 12:00\nb,15/03/2024 12:00\n")
    assert [times for _, _, times in home.view["sessions"]] == [[NOON - 14 * 86_400], [NOON]]


@pytest.mark.parametrize(
    ("texts", "options", "expected"),
    [
        (["1,234", "0,5"], {}, [1.234, 0.5]),
        (["1,234", "0.5"], {}, [1234, 0.5]),
        (["1.234,5", "1 234", "−7"], {}, [1234.5, 1234, -7]),
        (["1,234"], {"decimal_comma": True}, [1.234]),
        (["1.234", "12"], {"whole": True}, [1234, 12]),
        (["1,234", "12"], {"whole": True}, [1234, 12]),
        (["inf", "", "1e999", "1_0"], {}, [math.nan] * 4),
    ],
)
def test_numbers(texts, options, expected):
    assert values.numbers(texts, **options) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("column", "texts"),
    [
        ("duration_ms", ["215000", "215,000", "3:35"]),
        ("duration", ["215", "0:03:35", "3m 35s", "PT3M35S"]),
        ("length", ["215000"]),
    ],
)
def test_lengths(column, texts):
    assert set(values.milliseconds(texts, column, decimal_comma=False)) == {215_000}


@pytest.mark.parametrize(("energy", "sales"), [("0.5", 1234), ("0,5", 1.234), ("1", "1,234")])
def test_another_column_settles_a_comma(home, energy, sales):
    table = home.write(f'track_id,title,artist,sales,energy\nt1,One,A,"1,234","{energy}"\n')
    assert batch_of(table).mentions[0].columns["sales"] == sales


def test_years():
    texts = ["1998", "1998.0", "14/06/1998", "19980614", "35960"]
    assert set(values.years(texts)) == {1998}


@settings(
    derandomize=True,
    max_examples=15,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.lists(
        st.text("a0é夜 ,;|\t\n\"'\\#=", min_size=1)
        .map(lambda t: t.strip() or "x")
        .filter(lambda t: not re.match("'+[=\t\n\"]", t)),  # that apostrophe is a guard
        min_size=1,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_title_survives_any_dialect(tmp_path, titles, separator, encoding):
    text = io.StringIO()
    rows = [(number, title, "A") for number, title in enumerate(titles)]
    csv.writer(text, delimiter=separator).writerows([("track_id", "title", "artist"), *rows])
    (tmp_path / "tracks.csv").write_bytes(text.getvalue().encode(encoding))
    assert [track.title for track in batch_of(tmp_path / "tracks.csv").mentions] == titles
