"""Which mentions are one track, and forgetting."""

from typing import TYPE_CHECKING

from tunehelm.library.base import Base

if TYPE_CHECKING:
    from tunehelm.services.forgetting import Holding, Holdings
    from tunehelm.services.matches import Decision, Entry, Matches


class Identity(Base):
    def matches(self, top: int = 20) -> "Matches":
        """The most played of the doubtful and unmatched entries, with their likeliest tracks."""
        from tunehelm.services.matches import open_questions

        return open_questions(self._home.store(), top)

    def entries_of(self, track: str) -> "list[Entry]":
        """What each source said about the track with this id, path or words."""
        from tunehelm.services.matches import entries_of

        return entries_of(self._home.store(), self._track_id(track))

    def link_match(self, entry: int, track: str) -> "Entry":
        """Say that the entry with this number is this track. Later imports keep to that."""
        from tunehelm.services.matches import link

        return link(self._home.store(), entry, self._track_id(track))

    def split_match(self, entry: int) -> "Entry":
        """Say that the entry is not the track that it was matched to."""
        from tunehelm.services.matches import split

        return split(self._home.store(), entry)

    def undo_match(self, entry: int) -> "Entry":
        """Take back a link or a split."""
        from tunehelm.services.matches import undo

        return undo(self._home.store(), entry)

    def match_decisions(self) -> "list[Decision]":
        """The links and splits in force."""
        from tunehelm.services.matches import decisions

        return decisions(self._home.store())

    def holdings(self) -> "Holdings":
        """The sources and listeners that can be forgotten, and what each holds."""
        from tunehelm.services.forgetting import holdings

        return holdings(self._home.store())

    def forget(
        self, source: str | None = None, *, listener: str | None = None, dry_run: bool = False
    ) -> "Holding":
        """Remove a source, a listener, or one listener's history from one source, for good.

        The models are deleted, and the next query trains anew. `dry_run` only says what would go.
        """
        from tunehelm.services.forgetting import forget, preview

        if dry_run:
            return preview(self._home.store(), source, listener)
        return forget(self._home, source, listener)

    def _track_id(self, words: str) -> str:
        from tunehelm.services.matches import find_track

        return find_track(self._home.store(), self._models.data, words)
