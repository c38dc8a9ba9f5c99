"""Tokens, and what the server keeps."""

from tunehelm.library.base import Base


class Access(Base):
    pass
