// SPDX-License-Identifier: BSD-3-Clause
#include "papi/listing.h"
#include "papi/utilities.h"

static int run(int argc, char **argv)
{
	expect_no_arguments(argc, argv);
	printf("PAPI Version: %s\n", papi_version_text());
	return 0;
}

const struct command papi_version = {
	.name = "papi_version",
	.help = "Usage: papi_version\n"
		"Print the version of PAPI whose interface the library has.\n",
	.run = run,
};
