/* SPDX-License-Identifier: GPL-2.0 */
/* The cases of the program "cost".  Most take a number of events. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

typedef void benchmark_case(long size);

/* calls.c */
benchmark_case bench_clock, bench_null_call, bench_calls, bench_everyday,
	bench_idle_start, bench_interrupts, bench_life_cycle, bench_thread_life,
	bench_two_sets, bench_many_sets, bench_init, bench_timers;
/* switches.c */
benchmark_case bench_switch, bench_thread_switch, bench_bystanders,
	bench_threads, bench_perf_switch, bench_rival_switch,
	bench_kernel_switch;
/* stat.c */
benchmark_case bench_stat, bench_ring;
/* components.c */
benchmark_case bench_sde;
/* overflow.c */
benchmark_case bench_overflow;
/* sample.c */
benchmark_case bench_sample, bench_perf_sample;
/* multiplex.c */
benchmark_case bench_multiplex, bench_multiplex_error;
/* regions.c */
benchmark_case bench_region, bench_everyday_region, bench_many_regions,
	bench_lengths;
/* perf_page.c */
benchmark_case bench_perf_page;
/* perf_calls.c */
benchmark_case bench_perf_calls;
/* Counts the calling thread's user mode. Returns the leader. */
int open_perf_group(long events);

#endif
