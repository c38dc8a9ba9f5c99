"""Live radio."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tunehelm.library.base import Base
from tunehelm.mixing.queries import Seed, request_of
from tunehelm.mixing.radio_schema import Feedback, RadioRequest, RadioSummary
from tunehelm.services.personal import name_in_store

if TYPE_CHECKING:
    from tunehelm.services.radio import Radio
    from tunehelm.services.radios import Radios


class Listening(Base):
    def radio(self, seeds: Seed | Iterable[Seed] = (), **fields: Any) -> "Radio":
        """Start a radio that follows `seeds` and learns from feedback.

        The keywords are those of `mix`, less a length. A listener who is new is created.
        """
        return self.start_radio(request_of(RadioRequest, {"seeds": seeds, **fields}))

    def start_radio(self, request: RadioRequest) -> "Radio":
        return self.resume_radio(self._radios.start(request).id)

    def resume_radio(self, id: str) -> "Radio":
        """The radio with this id, where it left off: also after a restart, or with a new model."""
        from tunehelm.services.radio import Radio

        return Radio(self._radios, id)

    def radios(self, listener: str | None = None, limit: int = 50) -> list[RadioSummary]:
        """A listener's radios, or else everyone's. The latest used comes first."""
        from tunehelm.services.radio import list_radios
        from tunehelm.services.radio_feedback import new_name

        store = self._home.store()
        if listener is not None:
            new = new_name(store, listener)
            listener = new or name_in_store(store, self._models.data(), listener)
        return list_radios(store, listener, limit)

    def feedback(self, feedback: Feedback, listener: str | None = None) -> bool:
        """Keep a listen or a rating of a track that was played outside any radio.

        False if the feedback's key has been used.
        """
        from tunehelm.services.radio_feedback import lone_feedback

        return lone_feedback(self._home.store(), self._models.data(), listener, feedback)

    @cached_property
    def _radios(self) -> "Radios":
        from tunehelm.services.radios import Radios

        return Radios(self._home, self._models)
