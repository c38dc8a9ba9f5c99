"""Errors that a user can act on. The interfaces show their message, without a traceback."""


class InputError(ValueError):
    """Bad input. The message names the cause and the next step."""


class MissingDataError(InputError):
    """The library lacks a kind of data that the request or the method needs."""


class EmptyLibraryError(MissingDataError):
    """Nothing has been imported yet, so no request can be answered."""


class NotReadyError(InputError):
    """A library that never waits was asked before it had a model."""

    def __init__(self, method: str) -> None:
        super().__init__(f"There is no {method} model yet. Try again when it has been trained.")
        self.method = method
