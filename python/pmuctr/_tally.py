# SPDX-License-Identifier: BSD-3-Clause
"""What one block has counted: the sum of its pieces."""

from __future__ import annotations

import struct

from ._built import CONSTANTS
from ._errors import Error
from ._events import is_linear, nature_of
from ._sets import EventSet, sorts_of

_NO_VALUE = -1


class Tally:
    def __init__(self, names: tuple[str, ...], multiplex: bool) -> None:
        self.values: dict[str, float] = dict.fromkeys(names, 0)
        self.sorts = sorts_of(self.values, multiplex)
        # Software-defined events that no library has had during the block.
        self.unregistered = {
            name
            for sort, events in self.sorts.items()
            if sort.component
            for name in events
        }
        self.seconds = 0.0
        self.pieces = 0
        # The thread's run time, and the part of it that each event missed.
        self.run_time = 0
        self.missed = dict.fromkeys(names, 0.0)
        self.open = True
        self.failure: Error | None = None

    def add(self, piece: EventSet, seconds: float, run_time: int) -> None:
        names = self.sorts[piece.sort]
        if piece.sort == min(self.sorts):
            self.pieces += 1
            self.seconds += seconds
        if piece.sort.component:
            for name in names:
                self._add_by_nature(piece, name)
            return
        for name in names:
            self.values[name] += piece.values[piece.index[name]]
        if piece.multiplex:
            shares = piece.shares()
            self.run_time += run_time
            for name in names:
                self.missed[name] += (1 - shares[piece.index[name]]) * run_time
        if self.pieces == 2:
            self._require_linear(piece)

    def _add_by_nature(self, piece: EventSet, name: str) -> None:
        nature = nature_of(piece.codes[piece.index[name]])
        value = piece.values[piece.index[name]]
        if nature.unregistered and value == _NO_VALUE:
            return
        self.unregistered.discard(name)
        if nature.real:
            (value,) = struct.unpack("d", struct.pack("q", value))
        self.values[name] = value + (0 if nature.instant else self.values[name])

    def _require_linear(self, piece: EventSet) -> None:
        for name in self.sorts[piece.sort]:
            if not is_linear(piece.codes[piece.index[name]]):
                raise Error(
                    f"{name} is no plain count, but a ratio or rounded, so its "
                    "block cannot hold another block, a region or a reading; "
                    "count the events of its formula instead",
                    CONSTANTS["PAPI_ECOMBO"],
                )

    def share(self, name: str) -> float:
        if name in self.unregistered:
            return 0.0
        return 1 - self.missed[name] / self.run_time if self.run_time else 1.0

    def fail(self, error: Error) -> None:
        """End the counting; the first cause is the one to report."""
        self.failure = self.failure or error
