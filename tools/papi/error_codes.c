// SPDX-License-Identifier: BSD-3-Clause
#include "common/output.h"
#include "papi/listing.h"
#include "papi/utilities.h"

#define RULE_WIDTH 34

static int run(int argc, char **argv)
{
	int count;

	expect_no_arguments(argc, argv);
	putchar('\n');
	print_rule('-', RULE_WIDTH);
	printf("For PAPI Version: %s\n", papi_version_text());
	print_rule('-', RULE_WIDTH);
	for (count = 0; PAPI_strerror(-count); count++)
		printf("Error code %4d: %s\n", -count, PAPI_strerror(-count));
	printf("There are %d error codes defined\n", count);
	print_rule('-', RULE_WIDTH);
	putchar('\n');
	return 0;
}

const struct command papi_error_codes = {
	.name = "papi_error_codes",
	.help = "Usage: papi_error_codes\n"
		"List PAPI's error codes and what they mean.\n",
	.run = run,
};
