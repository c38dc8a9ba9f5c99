from pathlib import Path

import numpy as np
import pytest

from tunehelm.errors import InputError
from tunehelm.mixing.request import MixRequest, NextRequest, Steer


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"steer": {"popular": 1.5}}, "popular must be a number from -1 to 1, not 1.5."),
        ({"steer": {"smooth": -0.5}}, "smooth must be a number from 0 to 1, not -0.5."),
        ({"steer": {"recent": float("nan")}}, "recent must be a number from -1 to 1, not nan."),
        ({"length": 0}, "length must be a whole number from 1 to 10000, not 0."),
        ({"length": "ten"}, "length must be a whole number from 1 to 10000, not 'ten'."),
        ({"minutes": 0}, "minutes must be a number above 0 and up to 10000, not 0."),
        ({"seed": -1}, "seed must be a whole number of 0 or more, not -1."),
        ({"seeds": [None]}, "seeds must be a list of texts, at most 10000, not None."),
        ({"now": "0001-01-01"}, "now must be a date and time such as"),
        ({"steer": 3}, "steer must be an object with any of taste, smooth, popular"),
        ({"lenght": 5}, "There is no field 'lenght'. Did you mean length?"),
        ({"popular": 1}, "popular belongs inside steer."),
        ({"length": 5, "minutes": 30}, "Give a length in tracks or in minutes, not both."),
    ],
)
def test_a_wrong_field_is_named_with_its_range_and_value(fields, message):
    with pytest.raises(InputError) as raised:
        MixRequest(**fields)
    assert str(raised.value).startswith(message)


def test_sliders_are_checked_where_they_are_made():
    with pytest.raises(InputError, match="taste must be a number from 0 to 1, not 2"):
        Steer(taste=2)


@pytest.mark.parametrize(
    ("given", "seeds"),
    [
        ("so what", ["so what"]),
        (7, ["7"]),
        (np.array([7, 8]), ["7", "8"]),
        ((Path("a.mp3"), "007"), ["a.mp3", "007"]),
    ],
)
def test_seeds_become_a_list_of_texts(given, seeds):
    assert NextRequest(seeds=given).seeds == seeds
