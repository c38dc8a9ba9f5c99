"""A live radio, as a program sees it."""

from datetime import UTC, datetime

from tunehelm.mixing.method import Outcome
from tunehelm.mixing.picks import pick_of
from tunehelm.mixing.radio_schema import Feedback, Next, RadioState, RadioSummary, Upcoming
from tunehelm.mixing.request import Pick, Steer
from tunehelm.services.radio_session import Session
from tunehelm.services.radios import Radios
from tunehelm.store import Store, radios
from tunehelm.store.radios import Header


class Radio:
    """A handle on one session. It holds no state, so threads and processes may each have one.

    A call that is sent again with the same `key` counts once, and gives the same track.
    """

    def __init__(self, sessions: Radios, id_: str) -> None:
        self._sessions = sessions
        self.id = id_
        self.listener = sessions.listener_of(id_)

    def next(self, *, key: str | None = None) -> Pick:
        """Start the next track. Unless feedback says otherwise, the last one was welcome."""
        asked = Next(key=key)
        return self._sessions.use(self.id, lambda session: session.next(asked.key))

    def feedback(
        self,
        track_id: str,
        outcome: Outcome,
        *,
        ms_played: float | None = None,
        key: str | None = None,
    ) -> bool:
        """Say what became of a track. False if that was known already.

        A track ends once, by "finish" or "skip". "like" and "dislike" rate it, at any time.
        """
        feedback = Feedback(track_id=track_id, outcome=outcome, ms_played=ms_played, key=key)
        return self._sessions.use(self.id, lambda session: session.feedback(feedback))

    def step(self, feedback: Feedback) -> Pick:
        """`feedback` and then `next`, in one write to the store."""

        def both(session: Session) -> Pick:
            session.feedback(feedback)
            return session.next(feedback.key)

        return self._sessions.use(self.id, both)

    def upcoming(self, count: int = 5) -> list[Pick]:
        """The tracks that `next` will give, unless the radio changes course."""
        asked = Upcoming(count=count)

        def queue(session: Session) -> list[Pick]:
            steps = session.station.upcoming(asked.count)
            return [pick_of(session.engine.method, *step) for step in steps]

        return self._sessions.use(self.id, queue)

    def pass_over(self, track_id: str) -> None:
        """The track would not play. That is no skip, and this radio will not offer it again."""
        self._sessions.use(self.id, lambda session: session.pass_over(track_id))

    def steer(self, steer: Steer | None = None, **sliders: float) -> None:
        """Move the sliders that are given, from the next track on."""
        given = steer.model_dump(exclude_unset=True) if steer else {}
        self._sessions.steer(self.id, Steer(**given | sliders))

    def state(self) -> RadioState:
        return self._sessions.use(self.id, _state)

    def end(self) -> None:
        """Forget the session. Its listens and ratings stay."""
        self._sessions.end(self.id)


def list_radios(store: Store, listener: str | None, limit: int) -> list[RadioSummary]:
    with store.transaction() as connection:
        return [_summary(header) for header in radios.latest(connection, listener, limit)]


def _summary(header: Header) -> RadioSummary:
    return RadioSummary(
        id=header.id,
        listener=header.listener,
        seeds=header.request.get("seeds", []),
        started=datetime.fromtimestamp(header.started, UTC),
        last_used=datetime.fromtimestamp(header.last_used, UTC),
    )


def _state(session: Session) -> RadioState:
    return RadioState(
        **dict(_summary(session.header)),
        steer=session.start.steer,
        playing=session.playing(),
        notes=session.station.notes(),
    )
