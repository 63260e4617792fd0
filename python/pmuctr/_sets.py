# SPDX-License-Identifier: BSD-3-Clause
"""An event set of the library, for one piece of a thread's blocks.

None is kept: making one is cheap, and a kept handle would go stale at a fork
or at an extension's PAPI_shutdown().
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Iterable
from typing import NamedTuple

from ._built import CONSTANTS
from ._errors import error_for
from ._events import family_of, find_code, nature_of
from ._library import check, initialised, last_error, library

_NULL = CONSTANTS["PAPI_NULL"]


class Sort(NamedTuple):
    """What blocks must have in common to share a set."""

    # The processor's is 0.
    component: int
    multiplex: bool
    # The library judges a whole set as short, by the kinds of core that its
    # events leave out and by those events' families.
    gaps: tuple[tuple[int, str], ...]


def sorts_of(names: Iterable[str], multiplex: bool) -> dict[Sort, list[str]]:
    """Divide a block's events by their components."""
    by_component: dict[int, list[str]] = {}
    gaps = set()
    for name in names:
        code = find_code(name)
        kinds = library().pmuctr_kinds_without(code)
        check(kinds)
        if kinds:
            gaps.add((kinds, family_of(code)))
        component = library().PAPI_get_event_component(code)
        by_component.setdefault(component, []).append(name)
        if component and nature_of(code).address:
            raise error_for(
                CONSTANTS["PAPI_EINVAL"],
                f"the value of {name} is an address; for a recorder, count "
                "its :CNT",
            )
    own = Sort(0, multiplex, tuple(sorted(gaps)))
    return {
        Sort(component, False, ()) if component else own: events
        for component, events in by_component.items()
    }


class EventSet:
    def __init__(self, names: Iterable[str], sort: Sort) -> None:
        self.papi = initialised()
        self.sort = sort
        self.multiplex = sort.multiplex
        # Two names may mean one event, which a set takes only once.
        by_name = {name: find_code(name) for name in names}
        self.codes = list(dict.fromkeys(by_name.values()))
        self.index = {n: self.codes.index(c) for n, c in by_name.items()}
        self.values = (ctypes.c_longlong * len(self.codes))()
        self.handle = ctypes.c_int(_NULL)
        # An attached set needs system calls, but runs beside the thread's own.
        self.attached = False

    def start(self, attached: bool) -> None:
        """Start it, attached if so asked or if the thread runs another set."""
        papi = self.papi
        self._create()
        status = CONSTANTS["PAPI_EISRUN"]
        if not attached or self.sort.component:
            status = papi.PAPI_start(self.handle)
        if status == CONSTANTS["PAPI_EISRUN"]:
            self.attached = True
            thread = ctypes.c_ulong(threading.get_native_id())
            check(papi.PAPI_attach(self.handle, thread))
            status = papi.PAPI_start(self.handle)
        if status:
            # The library knows the events only by their places in the set.
            cause = last_error(status)
            raise error_for(
                status, f"counting {', '.join(self.index)}: {cause}"
            )

    def _create(self) -> None:
        papi = self.papi
        check(papi.PAPI_create_eventset(ctypes.byref(self.handle)))
        if self.multiplex:
            check(papi.PAPI_assign_eventset_component(self.handle, 0))
            check(papi.PAPI_set_multiplex(self.handle))
        for code in self.codes:
            status = papi.PAPI_add_event(self.handle, code)
            if status:
                cause = str(last_error(status)).replace(
                    "call PAPI_set_multiplex() first", "pass multiplex=True"
                )
                raise error_for(status, cause)

    def shares(self) -> list[float]:
        """Return the part of the time that each event counted, once stopped."""
        if not self.multiplex:
            return [1.0] * len(self.codes)
        shares = (ctypes.c_double * len(self.codes))()
        check(self.papi.pmuctr_counted_share(self.handle, shares))
        return list(shares)

    def destroy(self) -> None:
        if self.handle.value == _NULL:
            return
        if self.papi.PAPI_cleanup_eventset(self.handle):
            self.papi.PAPI_stop(self.handle, None)
            self.papi.PAPI_cleanup_eventset(self.handle)
        self.papi.PAPI_destroy_eventset(ctypes.byref(self.handle))
