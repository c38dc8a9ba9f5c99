"""Music servers, and mixes on a schedule."""

from tunehelm.library.base import Base


class Players(Base):
    pass
