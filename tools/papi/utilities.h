/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef TOOLS_UTILITIES_H
#define TOOLS_UTILITIES_H

#include "common/cli.h"

extern const struct command papi_avail;
extern const struct command papi_clockres;
extern const struct command papi_command_line;
extern const struct command papi_component_avail;
extern const struct command papi_cost;
extern const struct command papi_decode;
extern const struct command papi_error_codes;
extern const struct command papi_event_chooser;
extern const struct command papi_hardware_avail;
extern const struct command papi_mem_info;
extern const struct command papi_multiplex_cost;
extern const struct command papi_native_avail;
extern const struct command papi_version;
extern const struct command papi_xml_event_info;

#endif
