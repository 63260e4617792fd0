# SPDX-License-Identifier: BSD-3-Clause
# What scripts/gen-python takes from papi.h.

VERSION: str
SONAME: str
CONSTANTS: dict[str, int]
ERROR_NAMES: dict[int, str]
EVENT_INFO_SIZE: int
# The offsets of fields in PAPI_event_info_t and PAPI_component_info_t.
EVENT_INFO: dict[str, int]
COMPONENT_INFO: dict[str, int]
