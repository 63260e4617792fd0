// SPDX-License-Identifier: BSD-3-Clause
#include "common/events.h"
#include "common/statistics.h"
#include "common/output.h"
#include "papi/utilities.h"

#define READINGS 100000

static void measure(const char *name, long long (*read_clock)(void))
{
	long long *readings = allocate(READINGS, sizeof(*readings));
	struct statistics steps = {}, ticks = {};

	/* The first round takes the page faults. */
	for (int round = 0; round < 2; round++)
		for (int i = 0; i < READINGS; i++)
			readings[i] = read_clock();
	for (int i = 1; i < READINGS; i++) {
		long long step = readings[i] - readings[i - 1];

		if (step < 0)
			die("%s went back by %lld", name, -step);
		statistics_add(&steps, step);
		if (step)
			statistics_add(&ticks, step);
	}
	free(readings);

	printf("%s: min %.3f  max %.3f \n", name, steps.min, steps.max);
	printf("%19saverage %.3f std %.3f\n", "", steps.mean,
	       statistics_deviation(&steps));
	/* A clock that moves at every call is finer than we can see. */
	printf("%s : %7.3f   %s%.3f\n", name, steps.mean,
	       ticks.count == steps.count ? "<" : "", ticks.mean);
}

static int run(int argc, char **argv)
{
	expect_no_arguments(argc, argv);
	start_library(NULL);
	puts("Printing Clock latency and resolution.");
	print_rule('-', 47);
	measure("PAPI_get_real_cyc", PAPI_get_real_cyc);
	measure("PAPI_get_real_usec", PAPI_get_real_usec);
	measure("PAPI_get_virt_cyc", PAPI_get_virt_cyc);
	measure("PAPI_get_virt_usec", PAPI_get_virt_usec);
	return 0;
}

const struct command papi_clockres = {
	.name = "papi_clockres",
	.help = "Usage: papi_clockres\n"
		"Measure the latency and the resolution of PAPI's clocks, in their own units.\n",
	.run = run,
};
