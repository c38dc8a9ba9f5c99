"""Why taste favours a track: the source that gave it the most, as a fact that can be checked."""

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.dataset import NOBODY, Dataset
from tunehelm.model.ballots import RECENT, RULE_WEIGHTS
from tunehelm.model.facts import SOUND, YEAR
from tunehelm.model.rewards import unit_length
from tunehelm.model.taste import Moment

OFTEN = 3
# Fewer than one random pair of tracks in twenty is this close.
SIMILAR_SOUND = 0.6


def taste_reason(moment: Moment, track: int) -> str | None:
    taste = moment.taste
    for last in moment.history[-1:]:
        if taste.counts.times_following(taste.data.sequences.tracks, last, track) >= OFTEN:
            return f"often follows {taste.data.catalog.called(last)}"
    if track in moment.ballots.latest_first:
        # A seed, or a track that stood in for the listener's taste. Its own votes are no reason.
        played = _own_plays(moment, track)
        return times_played(played) if played else "sets the style of the mix"
    support = {
        name: taste.shares[name] * votes.weights[votes.tracks == track].sum()
        for name, votes in moment.ballots.votes.items()
        if name in _BY_SOURCE and len(votes.tracks)
    }
    if not any(support.values()):
        return _by_likeness(moment, track)
    return _BY_SOURCE[max(support, key=support.__getitem__)](moment, track)


def _by_rules(moment: Moment, track: int) -> str:
    followers, voters = moment.taste.counts.followers, moment.ballots.latest_first
    voter = next(v for v in voters[: len(RULE_WEIGHTS)] if track in followers.rows[v])
    return f"has been played soon after {moment.taste.data.catalog.called(voter)}"


def _by_lists(moment: Moment, track: int) -> str:
    members, ballots = moment.taste.counts.lists.members.rows, moment.ballots
    match = ballots.lists
    voters = match.voters[match.tracks == track]
    lists = match.nearest[voters[np.argsort(-match.weights[1, voters])]]
    # After the sequences come the listeners' most counted tracks.
    whose = moment.taste.data.sequences.listeners
    counted = lists.min() >= len(whose)
    sessions = lists.max() < len(whose) and (whose[lists] != NOBODY).all()
    noun = "listening session" if sessions else "list"
    if len(lists) > 1 and not counted:
        return f"in {len(lists)} {noun}s like this one"
    shared = (ballots.latest_first[:, None] == members[lists[0]]).any(1).argmax()
    name = moment.taste.data.catalog.called(ballots.latest_first[shared])
    return f"played by a listener who plays {name}" if counted else f"in a {noun} with {name}"


def _by_artist(moment: Moment, track: int) -> str:
    artists = moment.taste.data.catalog.artists
    heard = artists.first[moment.ballots.latest_first]
    return f"more by {artists.names[next(a for a in artists.of_track[track] if a in heard)]}"


def _by_listener(moment: Moment, track: int) -> str:
    plays = _own_plays(moment, track)
    return times_played(plays) if plays else "you liked it"


def _by_own_artists(moment: Moment, track: int) -> str:
    person, artists = moment.ear.person, moment.taste.data.catalog.artists
    assert person is not None
    if plays := _own_plays(moment, track):
        return times_played(plays)
    credited = artists.of_track[track]
    return f"you listen to {artists.names[credited[person.artist_lasting[credited + 1].argmax()]]}"


def _own_plays(moment: Moment, track: int) -> float:
    person = moment.ear.person
    return float(person.plays[person.rows_of(np.array([track]))[0]]) if person else 0


def times_played(plays: float) -> str:
    times = {0: "have not played it", 1: "played it once", 2: "played it twice"}
    return f"you {times.get(round(plays), f'played it {plays:,.0f} times')}"


def _by_likeness(moment: Moment, track: int) -> str | None:
    """With no count behind it, a track was raised by its vector: say what that shares."""
    recent, likeness = moment.ballots.latest_first[:RECENT], moment.taste.likeness
    if not len(recent):
        return None
    data = moment.taste.data
    if (genre := _shared_genre(data, recent, track)) is not None:
        return f"also {data.catalog.genres.names[genre]}"
    sounds = unit_length(likeness.attributes[np.append(recent, track), SOUND])
    cosines = sounds[:-1] @ sounds[-1]
    if cosines.max() > SIMILAR_SOUND:
        return f"sounds like {data.catalog.called(recent[cosines.argmax()])}"
    years = data.catalog.number("year")
    if likeness.attributes[track, YEAR] and (years[recent] == years[track]).any():
        return f"also from {years[track]:.0f}"
    return None


def _shared_genre(data: Dataset, recent: Ints, track: int) -> int | None:
    """The track's genre that the history has most in excess of the catalogue."""
    genres = data.catalog.genres
    own, heard = genres.of_track[track], genres.of_track.take(recent).values
    in_history = np.bincount(heard, minlength=len(genres))[own] / len(recent)
    overall = (genres.tracks.offsets[own + 1] - genres.tracks.offsets[own]) / len(data.catalog)
    return int(own[(in_history * -np.log(overall)).argmax()]) if in_history.any() else None


_BY_SOURCE = {
    "lists": _by_lists,
    "rules": _by_rules,
    "artist": _by_artist,
    "listener": _by_listener,
    "own artists": _by_own_artists,
}
