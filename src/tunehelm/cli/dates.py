"""Times, as tables and messages show them."""

from datetime import datetime


def local_time(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else ""
