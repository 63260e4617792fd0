// SPDX-License-Identifier: BSD-3-Clause
/*
 * One program serves as pmuctr and, through links named after them, as PAPI's
 * utilities, so that the library's tables are installed once.
 */
#include <string.h>

#include "papi/utilities.h"
#include "pmuctr/subcommands.h"

static const struct command *const utilities[] = {
	&papi_avail,	       &papi_clockres,	     &papi_command_line,
	&papi_component_avail, &papi_cost,	     &papi_decode,
	&papi_error_codes,     &papi_event_chooser,  &papi_hardware_avail,
	&papi_mem_info,	       &papi_multiplex_cost, &papi_native_avail,
	&papi_version,	       &papi_xml_event_info,
};

int main(int argc, char **argv)
{
	/* A line of ours must not be torn by a counted command's output. */
	setvbuf(stderr, NULL, _IOLBF, 0);
	for (size_t i = 0; i < ARRAY_SIZE(utilities); i++)
		if (!strcmp(basename(argv[0]), utilities[i]->name))
			return run_command(utilities[i], argc, argv);
	return run_command(&pmuctr, argc, argv);
}
