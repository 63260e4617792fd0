// SPDX-License-Identifier: GPL-2.0
/* after_exec DESCRIPTOR: checks that nothing of a context outlived an exec. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "../context.h"
#include "../pmu.h"
#include "tasks.h"
#include "workloads.h"

int main(int argc, char **argv)
{
	struct pmuctr_open self = { .proof = -1 };
	struct context context;
	uint64_t before, after;
	sigset_t none;

	MUST(argc == 2);
	MUST(request((int)strtol(argv[1], NULL, 10), PMUCTR_IOC_OPEN, &self) ==
	     EPERM);

	/* An overflow's signal, pending or new, would now be fatal. */
	sigemptyset(&none);
	MUST(!sigprocmask(SIG_SETMASK, &none, NULL));
	workload_spin(1000000);

	if (try_read_counter(0, &before))
		MUST(try_read_counter(0, &after) && before == after);

	open_self(&context);
	count_on(&context, 0);
	return !count_matches(usual_type(), 2000, CALL_OVERHEAD,
			      count_spin(page_value, &context, 1000));
}
