# SPDX-License-Identifier: BSD-3-Clause
"""A timeout that a busy host does not set off."""

import os
import time


class Deadline:
    """Counts time only at the rate at which a process gets to run."""

    # Set to end every wait at once, in all threads.
    cancelled = False

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.restart()

    def restart(self) -> None:
        self.used = 0.0
        self.started = self.last = time.monotonic()

    def passed(self) -> bool:
        now = time.monotonic()
        overload = os.getloadavg()[0] / (os.cpu_count() or 1)
        self.used += (now - self.last) / max(overload, 1)
        self.last = now
        return self.cancelled or 0 < self.seconds < self.used
