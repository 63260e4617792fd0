# SPDX-License-Identifier: BSD-3-Clause
"""Counts for all of a thread's open blocks at once.

Whenever a block opens or closes, the running piece ends and is added to each
block, and a new one starts with the events of those still open.  So blocks may
nest or overlap, share their counters, and see little of this bookkeeping.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Optional

from ._built import CONSTANTS
from ._edges import Armed, add_methods
from ._errors import ConflictError, Error, ShortCountError
from ._library import last_error, library
from ._sets import EventSet
from ._tally import Tally

# From edges.c: the sets that it has stopped, and the seconds that they ran.
# None if another edge has been interrupted.
Stopped = Optional[tuple[Optional[Armed], float]]
Action = Optional[Callable[[], None]]

_RESULTS_KEPT = 16


class Thread:
    def __init__(self) -> None:
        self.tallies: list[Tally] = []
        # One for each sort: the processor's exact ones, its others, the rest.
        self.sets: list[EventSet] = []
        # Whether a set has the thread's one place, which regions need too.
        self.has_place = False
        self.began_running = 0
        # "with ... as c" drops the last result inside the new block, which
        # would count the freeing.  From here they are freed between pieces.
        self.results: deque[object] = deque(maxlen=_RESULTS_KEPT)

    if TYPE_CHECKING:

        def cut(self, attach: bool, meanwhile: Action, /) -> None:
            """End the piece, do what is asked, and start the next."""

    def _cut(self, stopped: Stopped, arguments: tuple[bool, Action]) -> None:
        attach, meanwhile = arguments
        self.change(stopped, attach=attach, meanwhile=meanwhile)

    def change(
        self,
        stopped: Stopped,
        opening: Callable[[], Tally] | None = None,
        closing: Tally | None = None,
        attach: bool = False,
        meanwhile: Action = None,
    ) -> Tally | None:
        """Each edge calls this once, to go from one piece to the next.

        It returns the tally that `opening` has made.
        """
        if not stopped:
            raise Error(
                "a signal handler or a finaliser cannot use a block while it "
                "interrupts the start or the end of another",
                CONSTANTS["PAPI_EISRUN"],
            )
        try:
            self._settle(*stopped)
            if closing:
                self._close(closing)
            if meanwhile:
                meanwhile()
            refusal = self._resume(opening, attach)
        except BaseException:
            self._abandon()
            raise
        if self.sets:
            Armed(self.sets).hand_over()
        if refusal:
            raise refusal
        return self.tallies[-1] if opening else None

    def _settle(self, armed: Armed | None, seconds: float) -> None:
        sets = armed.sets if armed else []
        if sets != self.sets:
            # The last edge was cut short before it could abandon anything.
            self.sets += sets
            self._abandon()
        statuses = armed.statuses() if armed else []
        failures = [last_error(code) if code else None for code in statuses]
        for piece, failure in zip(self.sets, failures):
            self._add_to_tallies(piece, failure, seconds)
        self._destroy_sets()

    def _add_to_tallies(
        self, piece: EventSet, failure: Error | None, seconds: float
    ) -> None:
        run_time = 0
        if piece.multiplex:
            run_time = max(time.thread_time_ns() - self.began_running, 1)
        for tally in self.tallies:
            if piece.sort not in tally.sorts or not tally.open:
                continue
            if failure:
                tally.fail(failure)
            try:
                tally.add(piece, seconds, run_time)
            except Error as error:
                tally.fail(error)

    def _close(self, tally: Tally) -> None:
        tally.open = False
        if tally not in self.tallies:
            tally.fail(
                Error(
                    "a block must end in the thread that began it",
                    CONSTANTS["PAPI_EINVAL"],
                )
            )

    def _resume(
        self, opening: Callable[[], Tally] | None, attach: bool
    ) -> Error | None:
        """Start the sets; return why a new block cannot join, if it cannot."""
        self.tallies = [t for t in self.tallies if t.open and not t.failure]
        refusal = None
        if opening:
            refusal = self._try_open(opening, attach)
            if not refusal:
                return None
        if self.tallies and (error := self._try_start(attach)):
            self._fail_all(error)
        return refusal

    def _try_open(
        self, opening: Callable[[], Tally], attach: bool
    ) -> Error | None:
        try:
            self.tallies.append(opening())
        except Error as error:
            return error
        refusal = self._try_start(attach)
        if refusal:
            self.tallies.pop()
        return refusal

    def _try_start(self, attach: bool, again: bool = False) -> Error | None:
        try:
            self._start(attach)
        except Error as error:
            beside_another = any(piece.attached for piece in self.sets)
            self._destroy_sets()
            if again or not (
                beside_another and isinstance(error, ConflictError)
            ):
                return error
            # The set of regions keeps its counters after the last has ended.
            if library().PAPI_hl_stop():
                return error
            return self._try_start(attach, again=True)
        return None

    def _start(self, attach: bool) -> None:
        # Turns are planned around the counters that exact events have taken.
        for sort in sorted({s for tally in self.tallies for s in tally.sorts}):
            names = [n for t in self.tallies for n in t.sorts.get(sort, ())]
            self.sets.append(EventSet(names, sort))
            self.sets[-1].start(attach)
        self.has_place = not (
            self.sets[0].attached or self.sets[0].sort.component
        )
        if any(piece.multiplex for piece in self.sets):
            self.began_running = time.thread_time_ns()

    def _destroy_sets(self) -> None:
        self.has_place = False
        while self.sets:
            self.sets[-1].destroy()
            self.sets.pop()

    def _fail_all(self, error: Error) -> None:
        for tally in self.tallies:
            if tally.open:
                tally.fail(error)
        self.tallies = []

    def _abandon(self) -> None:
        """Clean up after an exception, such as KeyboardInterrupt."""
        self._fail_all(
            ShortCountError(
                "the counts are short: an exception interrupted the start or "
                "the end of a block; count again"
            )
        )
        self._destroy_sets()


add_methods(Thread, "cut")


class _Local(threading.local):
    def __init__(self) -> None:
        self.thread = Thread()


local = _Local()
