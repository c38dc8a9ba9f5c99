"""Analysing audio."""

from tunehelm.library.base import Base


class Analysis(Base):
    pass
