"""Simulated libraries whose sound is known: each track lies at an angle on a circle."""

from dataclasses import replace

import numpy as np
from toys import dataset, track

from tunehelm import Engine
from tunehelm.catalog.sounds import NAMED, RECORD, Sounds


def angles_of(count):
    return 2 * np.pi * np.arange(count) / count


def circle(count=120, **columns):
    """Track t<n> is at the nth angle by its columns. Each keyword is a function of n."""
    return [
        track(
            f"t{n}",
            f"Artist {n}",
            valence=np.cos(angle),
            acousticness=np.sin(angle),
            **{name: value(n) for name, value in columns.items()},
        )
        for n, angle in enumerate(angles_of(count))
    ]


def analysed(data, angles, *, rows=None, starts=None, ends=None, **named):
    """The same library, with these angles as the timbre of `rows`, or of its first tracks."""
    records = np.zeros(len(angles), RECORD)
    for field, given in ("body", angles), ("starts", starts), ("ends", ends):
        given = np.asarray(angles if given is None else given)
        records[field][:, 1], records[field][:, 2] = 10 * np.cos(given), 10 * np.sin(given)
    for name, values in named.items():
        records["named"][:, NAMED.index(name)] = values
    places = np.full(len(data.catalog), -1, np.int32)
    places[np.arange(len(angles)) if rows is None else rows] = np.arange(len(angles))
    return replace(data, sounds=Sounds.of(records, places, np.zeros(len(places), bool)))


def untagged(count=120):
    """Files with no tags and no history, which only analysis tells apart."""
    return analysed(dataset([track(f"t{n}") for n in range(count)]), angles_of(count))


def tasteless(data):
    return Engine.fit(data, "random")


def numbers_of(mix):
    return [int(pick.id[1:]) for pick in mix.tracks]


def gaps(numbers, count=120):
    """How far round the circle each track is from the one before."""
    steps = np.abs(np.diff(numbers))
    return np.minimum(steps, count - steps)
