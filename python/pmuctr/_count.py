# SPDX-License-Identifier: BSD-3-Clause
"""Counting the events of a "with" block."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, TypeVar

from ._built import CONSTANTS
from ._edges import add_methods
from ._errors import Error, NotCountedError, ShortCountError
from ._library import encode
from ._metrics import compute, events_of_group
from ._tally import Tally
from ._thread import Stopped, local

Seen = TypeVar("Seen")


class Count(Mapping[str, float]):
    """A block's counts by event name; count() makes one.

    Inside the block they are those so far.  Each "with" starts from zero.
    All are int, but for the events of other components that are doubles.
    """

    def __init__(
        self, events: tuple[str, ...], groups: tuple[str, ...], multiplex: bool
    ) -> None:
        self._events = events
        self._groups = groups
        self._multiplex = multiplex
        self._tally: Tally | None = None

    # These are in edges.c, and call _enter(), _exit() and _look().
    if TYPE_CHECKING:

        def __enter__(self) -> Count: ...
        def __exit__(self, *exception: object) -> None: ...
        def _look_inside(
            self, view: Callable[[Tally, str], Seen], name: str, /
        ) -> Seen: ...

    def _new_tally(self) -> Tally:
        if self._tally and self._tally.open and not self._tally.failure:
            raise Error(
                "this block is open already; call pmuctr.count() for each",
                CONSTANTS["PAPI_EISRUN"],
            )
        self._tally = None
        names = [e for group in self._groups for e in events_of_group(group)]
        return Tally((*self._events, *names), self._multiplex)

    def _enter(self, stopped: Stopped, _: tuple[()]) -> Count:
        self._tally = local.thread.change(stopped, opening=self._new_tally)
        return self

    def _exit(self, stopped: Stopped, exception: tuple[object, ...]) -> None:
        tally = self._tally
        try:
            local.thread.change(stopped, closing=tally)
        except Error as refusal:
            if tally:
                tally.fail(refusal)
        finally:
            if tally:
                tally.open = False
        local.thread.results.append(self)
        # The block's own exception says more than ours would.
        if exception[0] is None:
            self._sound_tally()

    def _show(self, view: Callable[[Tally, str], Seen], name: str = "") -> Seen:
        """Apply a view; inside the block, while the counters are stopped."""
        tally = self._tally
        if tally and tally.open and not tally.failure:
            return self._look_inside(view, name)
        return view(self._sound_tally(), name)

    def _look(
        self,
        stopped: Stopped,
        arguments: tuple[Callable[[Tally, str], Seen], str],
    ) -> Seen:
        ours = self._tally in local.thread.tallies
        local.thread.change(stopped)
        if not ours:
            raise Error(
                "another thread is inside this block; read it there, or "
                "after its end",
                CONSTANTS["PAPI_EINVAL"],
            )
        view, name = arguments
        return view(self._sound_tally(), name)

    def _sound_tally(self) -> Tally:
        """Return the counts, unless something is wrong with them."""
        tally = self._tally
        if not tally:
            raise Error(
                "nothing has been counted; use 'with pmuctr.count(...) as c:'",
                CONSTANTS["PAPI_ENOTRUN"],
            )
        if tally.failure:
            # Several blocks may have one failure, and each raise it often.
            failure = copy.copy(tally.failure)
            if isinstance(failure, ShortCountError):
                failure.partial = dict(tally.values)
            raise failure
        return tally

    def read(self) -> dict[str, float]:
        """Return all counts as of one moment."""
        return self._show(_counted)

    def __getitem__(self, name: str) -> float:
        return self._show(_value, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.read())

    def __len__(self) -> int:
        return len(self.read())

    @property
    def seconds(self) -> float:
        """The elapsed time."""
        return self._show(_seconds)

    @property
    def shares(self) -> dict[str, float]:
        """The part of the time that each event was counted; 1 means exact."""
        return self._show(_shares)

    @property
    def metrics(self) -> dict[str, float]:
        """Each metric, of any group, whose events were counted."""
        return self._show(_metrics)

    def __repr__(self) -> str:
        tally = self._tally
        if tally and tally.failure:
            return f"<pmuctr.Count failed: {tally.failure}>"
        if not tally or tally.open:
            return f"<pmuctr.Count of {', '.join(self._events + self._groups)}>"
        return f"<pmuctr.Count {_counted(tally)}>"


add_methods(Count, "__enter__", "__exit__", "_look_inside")


def _counted(tally: Tally, _: str = "") -> dict[str, float]:
    return {n: value for n, value in tally.values.items() if tally.share(n)}


def _value(tally: Tally, name: str) -> float:
    if name in tally.unregistered:
        raise NotCountedError(f"no library has registered {name}")
    if name in tally.values and not tally.share(name):
        raise NotCountedError(
            f"{name} had no turn on the counters; count a longer block, "
            "or fewer events"
        )
    return tally.values[name]


def _seconds(tally: Tally, _: str) -> float:
    return tally.seconds


def _shares(tally: Tally, _: str) -> dict[str, float]:
    return {name: tally.share(name) for name in tally.values}


def _metrics(tally: Tally, _: str) -> dict[str, float]:
    return compute(_counted(tally), tally.seconds)


def count(
    *events: str,
    groups: str | Iterable[str] = (),
    multiplex: bool | None = None,
) -> Count:
    """Count events of the calling thread, in user mode, during a "with" block.

    `groups` adds the events of metric groups.  With `multiplex`, which is the
    default only for groups, events that do not fit the counters take turns,
    and their counts are estimates.
    """
    wanted = (groups,) if isinstance(groups, str) else tuple(groups)
    for name in events + wanted:
        encode(name)
    if not (events or wanted):
        raise ValueError(
            "name an event, as in count('PAPI_TOT_INS'), "
            "or a group, as in count(groups='basic')"
        )
    return Count(
        events, wanted, bool(wanted if multiplex is None else multiplex)
    )
