# SPDX-License-Identifier: BSD-3-Clause
"""Boots QEMU guests and runs tests, for scripts/vm and scripts/run-tests."""
