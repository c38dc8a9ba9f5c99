"""Everything that has been imported, in one SQLite file under the home folder."""

from tunehelm.store.store import Store

__all__ = ["Store"]
