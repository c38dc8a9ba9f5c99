"""Everything that has been imported, in one SQLite file under the home folder or in PostgreSQL."""

from tunehelm.store.store import Store

__all__ = ["Store"]
