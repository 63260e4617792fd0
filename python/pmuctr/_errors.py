# SPDX-License-Identifier: BSD-3-Clause
"""The exceptions.  All can be pickled, to leave a worker process."""

from __future__ import annotations

from ._built import CONSTANTS, ERROR_NAMES


class Error(Exception):
    """A failure, whose text gives the cause and, if there is one, the cure."""

    def __init__(self, message: str, code: int = CONSTANTS["PAPI_EMISC"]):
        super().__init__(message)
        self.code = code

    def __str__(self) -> str:
        # KeyError, a base of one subclass, would put the text in quotes.
        return str(self.args[0])

    @property
    def code_name(self) -> str:
        """PAPI's name for the code, such as "PAPI_ECNFLCT"."""
        return ERROR_NAMES.get(self.code, str(self.code))


class UnavailableError(Error):
    """The library, the module, the counters or the right to them is missing."""


class EventError(Error):
    """There is no such event or group, or this processor lacks it."""


class ConflictError(Error):
    """The events do not fit the counters that are free."""


class ShortCountError(Error):
    """Part of a block was not counted.  `partial` has what there is."""

    def __init__(self, message: str, code: int = CONSTANTS["PAPI_ECLOST"]):
        super().__init__(message, code)
        self.partial: dict[str, float] = {}


class NotCountedError(Error, KeyError):
    """A multiplexed event had no turn, so nothing is known of it."""


_CLASSES: dict[str, type[Error]] = {
    "PAPI_ECLOST": ShortCountError,
    "PAPI_ECMP_DISABLED": UnavailableError,
    "PAPI_ECNFLCT": ConflictError,
    "PAPI_ENOCNTR": UnavailableError,
    "PAPI_ENOEVNT": EventError,
    "PAPI_EPERM": UnavailableError,
}


def error_for(code: int, message: str) -> Error:
    return _CLASSES.get(ERROR_NAMES.get(code, ""), Error)(message, code)
