// SPDX-License-Identifier: GPL-2.0
/* One program for both libraries, compiled against Debian's papi.h. */
#include "cases.h"
#include "measure.h"

int main(int argc, char **argv)
{
	static const struct benchmark cases[] = {
		{ "clock", bench_clock },
		{ "null-call", bench_null_call },
		{ "calls", bench_calls },
		{ "everyday", bench_everyday },
		{ "idle-start", bench_idle_start },
		{ "interrupts", bench_interrupts },
		{ "life-cycle", bench_life_cycle },
		{ "thread-life", bench_thread_life },
		{ "two-sets", bench_two_sets },
		{ "many-sets", bench_many_sets },
		{ "init", bench_init },
		{ "timers", bench_timers },
		{ "switch", bench_switch },
		{ "thread-switch", bench_thread_switch },
		{ "bystanders", bench_bystanders },
		{ "threads", bench_threads },
		{ "stat", bench_stat },
		{ "ring", bench_ring },
		{ "sde", bench_sde },
		{ "overflow", bench_overflow },
		{ "sample", bench_sample },
		{ "perf-sample", bench_perf_sample },
		{ "multiplex", bench_multiplex },
		{ "multiplex-error", bench_multiplex_error },
		{ "region", bench_region },
		{ "everyday-region", bench_everyday_region },
		{ "many-regions", bench_many_regions },
		{ "lengths", bench_lengths },
		{ "perf-page", bench_perf_page },
		{ "perf-calls", bench_perf_calls },
		{ "perf-switch", bench_perf_switch },
		{ "rival-switch", bench_rival_switch },
		{ "kernel-switch", bench_kernel_switch },
		{}
	};

	return run_benchmark(cases, argc, argv);
}
