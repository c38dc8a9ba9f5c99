"""Which mentions are one track, and forgetting."""

from tunehelm.library.base import Base


class Identity(Base):
    pass
