// SPDX-License-Identifier: GPL-2.0
/* Rank r counts a loop of r + 1 million instructions, in both interfaces. */
#include <mpi.h>
#include <papi.h>

#include "tasks.h"
#include "tolerance.h"
#include "workloads.h"

#define PASSES (1000000 / SPIN_INSTRUCTIONS)

int main(int argc, char **argv)
{
	int rank, ranks, set = PAPI_NULL;
	long long count, total;
	uint64_t passes;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	MUST(ranks == 2);
	passes = (rank + 1ULL) * PASSES;

	MUST(!PAPI_hl_region_begin("loop"));
	workload_spin(passes);
	MUST(!PAPI_hl_region_end("loop"));
	MUST(!PAPI_hl_stop());

	MUST(!PAPI_create_eventset(&set) && !PAPI_add_event(set, PAPI_TOT_INS));
	MUST(!PAPI_start(set));
	workload_spin(passes);
	MUST(!PAPI_stop(set, &count));
	MPI_Allreduce(&count, &total, 1, MPI_LONG_LONG, MPI_SUM,
		      MPI_COMM_WORLD);
	MPI_Finalize();
	return !count_matches(COUNT_INSTRUCTIONS, 3000000, 2ULL * CALL_OVERHEAD,
			      total);
}
