"""Queries by sound."""

from tunehelm.library.base import Base


class Sound(Base):
    pass
