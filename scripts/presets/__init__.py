# SPDX-License-Identifier: BSD-3-Clause
"""Reading presets/, and the tables that it is checked against."""
