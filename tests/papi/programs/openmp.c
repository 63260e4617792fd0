// SPDX-License-Identifier: GPL-2.0
/* Each thread of a team counts a loop of its own length, in both interfaces. */
#include <omp.h>
#include <papi.h>

#include "tasks.h"
#include "tolerance.h"
#include "workloads.h"

#define THREADS 4
/* Long enough for threads that share a CPU to preempt each other. */
#define PASSES 2500000

static unsigned long team_member(void)
{
	return omp_get_thread_num();
}

int main(void)
{
	int right = 0;

	MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
	MUST(!PAPI_thread_init(team_member));
#pragma omp parallel num_threads(THREADS) reduction(+ : right)
	{
		uint64_t passes = PASSES * (1 + PAPI_thread_id());
		int set = PAPI_NULL;
		long long count;

		MUST(!PAPI_create_eventset(&set));
		MUST(!PAPI_add_event(set, PAPI_TOT_INS));
		MUST(!PAPI_start(set));
		workload_spin(passes);
		MUST(!PAPI_stop(set, &count));
		right = count_matches(COUNT_INSTRUCTIONS,
				      passes * SPIN_INSTRUCTIONS, CALL_OVERHEAD,
				      count);

		MUST(!PAPI_hl_region_begin("loop"));
		workload_spin(PASSES);
		MUST(!PAPI_hl_region_end("loop"));
	}
	return right != THREADS;
}
