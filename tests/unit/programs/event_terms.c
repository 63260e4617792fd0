// SPDX-License-Identifier: GPL-2.0
/*
 * event_terms CPU: for each name on the standard input, prints the code, the
 * counters and the second value of its first term in hexadecimal, or "- " and why
 * there is none.
 */
#include <inttypes.h>
#include <stdio.h>

#include "../catalog.h"

int main(int argc, char **argv)
{
	char name[PAPI_2MAX_STR_LEN];

	if (argc != 2)
		return 2;
	use_cpu(argv[1]);
	while (fgets(name, sizeof(name), stdin)) {
		const struct pc_event *event = event_named(name);

		if (event && event->term_count)
			printf("%" PRIx64 " %" PRIx64 " %" PRIx64 "\n",
			       pc_term_code(event->terms),
			       event->terms->counters,
			       pc_term_second(event->terms));
		else
			printf("- %s\n", event ? "" : pmuctr_last_error());
	}
	return 0;
}
