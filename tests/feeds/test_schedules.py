import time
from datetime import datetime

import pytest

from tunehelm import InputError
from tunehelm.services.schedules import Schedule

FRIDAY_NOON = "2025-03-28 12:00+01:00"  # Berlin's clocks go forward on the Sunday


@pytest.fixture(autouse=True)
def in_berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("typed", "words", "turn"),
    [
        ("daily", "daily 05:00", "2025-03-29 05:00+01:00"),
        ("Every day at 12:00", "daily 12:00", "2025-03-29 12:00+01:00"),
        ("17.30", "daily 17:30", "2025-03-28 17:30+01:00"),
        ("weekdays 6:30", "weekdays 06:30", "2025-03-31 06:30+02:00"),
        ("weekly", "mon 05:00", "2025-03-31 05:00+02:00"),
        ("weekly on Fridays at 9:00", "fri 09:00", "2025-04-04 09:00+02:00"),
        ("Thursday, tue", "tue,thu 05:00", "2025-04-01 05:00+02:00"),
        ("sat and sun", "weekends 05:00", "2025-03-29 05:00+01:00"),
        ("sun 02:30", "sun 02:30", "2025-03-30 03:30+02:00"),
        ("every 6h", "every 6 hours", "2025-03-28 18:00+01:00"),
        ("every hour", "hourly", "2025-03-28 13:00+01:00"),
        ("manual", "never", None),
    ],
)
def test_the_next_turn(typed, words, turn):
    schedule = Schedule.parse(typed)
    assert (schedule.words, Schedule.parse(words)) == (words, schedule)
    found = schedule.next_after(datetime.fromisoformat(FRIDAY_NOON).timestamp())
    assert found == (turn and datetime.fromisoformat(turn).timestamp())


@pytest.mark.parametrize("typed", ["", "daily 25:00", "monthly", "every 0 hours", "0 5 * * *", "s"])
def test_anything_else_is_refused_with_examples(typed):
    with pytest.raises(InputError, match="such as daily"):
        Schedule.parse(typed)
