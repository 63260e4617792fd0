// SPDX-License-Identifier: GPL-2.0
/*
 * shares WORKLOAD: runs a loop of one make-up. Then prints the emulator's account
 * of this CPU's user mode since it started: "NAME COUNT" for each sort of slot,
 * and for the lines read from memory.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "emulator.h"
#include "misses.h"
#include "tasks.h"
#include "workloads.h"

/* Each tour is too large for the cache that it is meant to miss. */
static void run(const char *workload)
{
	struct tour tour;

	if (!strcmp(workload, "memory")) {
		tour = tour_of_data(LINE_BYTES, 1 << 16);
		tour_load(&tour, 200000);
	} else if (!strcmp(workload, "code")) {
		tour = tour_of_code(LINE_BYTES, 1 << 13);
		tour_execute(&tour, 600000);
	} else if (!strcmp(workload, "branches")) {
		tour = tour_of_choices(1 << 16, false);
		for (int i = 0; i < 20; i++)
			tour_choose(&tour, 1 << 16);
	} else if (!strcmp(workload, "mixed")) {
		workload_mixed(1000000);
	} else {
		MUST(!strcmp(workload, "none"));
	}
}

int main(int argc, char **argv)
{
	static const char *const names[] = {
		[TRUTH_LIGHT] = "light-operations",
		[TRUTH_HEAVY] = "heavy-operations",
		[TRUTH_MISPREDICTS] = "branch-mispredicts",
		[TRUTH_CLEARS] = "machine-clears",
		[TRUTH_FETCH_LATENCY] = "fetch-latency",
		[TRUTH_FETCH_BANDWIDTH] = "fetch-bandwidth",
		[TRUTH_MEMORY] = "memory-bound",
		[TRUTH_CORE] = "core-bound",
		[TRUTH_LINES_READ] = "lines",
	};

	MUST(argc == 2);
	run(argv[1]);
	for (enum truth truth = 0; truth <= TRUTH_LINES_READ; truth++)
		printf("%s %" PRIu64 "\n", names[truth], emulator_truth(truth));
	return 0;
}
