"""Live radio."""

from tunehelm.library.base import Base


class Listening(Base):
    pass
