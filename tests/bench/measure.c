// SPDX-License-Identifier: GPL-2.0
#include "measure.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Enough that most see no timer interrupt, if they are short. */
#define BATCHES 11
/* The switch probe may stay, and the NMI watchdog pause, for a minute. */
#define QUIET_AFTER_MS 65000

const char *case_argument = "";

#ifdef __x86_64__
uint64_t now(void)
{
	__builtin_ia32_lfence();
	return __builtin_ia32_rdtsc();
}
#elif defined(__riscv)
/* QEMU's time register has 10 MHz. */
uint64_t now(void)
{
	uint64_t ticks;

	__asm__ volatile("rdtime %0" : "=r"(ticks));
	return 100 * ticks;
}
#else
uint64_t now(void)
{
	uint64_t ticks, rate;

	__asm__ volatile("isb; mrs %0, cntvct_el0; mrs %1, cntfrq_el0"
			 : "=r"(ticks), "=r"(rate));
	return ticks / rate * 1000000000 + ticks % rate * 1000000000 / rate;
}
#endif

/* The part of spent() that lies outside its two readings of the clock. */
static uint64_t edge;

struct cost spent(void)
{
	static uint64_t asking;
	uint64_t began = now();
	struct cost total;

	total.time = (double)(began - asking);
	read_tallies(total.tallies);
	asking += now() - began + edge;
	return total;
}

static void find_edge(void)
{
	double least = INFINITY;

	for (int i = 0; i < BATCHES; i++) {
		double began = spent().time;

		least = fmin(least, spent().time - began);
	}
	edge = (uint64_t)least;
}

struct cost share(struct cost total, struct cost base, double times)
{
	total.time = (total.time - base.time) / times;
	for (int i = 0; i < TALLIES; i++)
		total.tallies[i] = (total.tallies[i] - base.tallies[i]) / times;
	return total;
}

static int by_time(const void *first, const void *second)
{
	const struct cost *a = first, *b = second;

	return (a->time > b->time) - (a->time < b->time);
}

static struct cost batch_at_rank(operation *loop, long times, int rank,
				 unsigned int sleep)
{
	/* Every batch makes the same system calls. */
	const int count = is_traced() ? 1 : BATCHES;
	struct cost batches[BATCHES];

	/* Page faults, lazy set-up and, on silicon, cold caches. */
	loop(times);
	for (int i = 0; i < count; i++) {
		struct cost before;

		if (sleep)
			sleep_ms(sleep);
		before = spent();
		loop(times);
		batches[i] = share(spent(), before, (double)times);
	}
	qsort(batches, count, sizeof(*batches), by_time);
	return batches[rank % count];
}

struct cost measure(operation *loop, long times)
{
	return batch_at_rank(loop, times, BATCHES / 2, 0);
}

struct cost measure_least(operation *loop, long times)
{
	return batch_at_rank(loop, times, 0, 0);
}

struct cost measure_after_sleep(operation *loop, unsigned int milliseconds)
{
	return batch_at_rank(loop, 1, BATCHES / 2, milliseconds);
}

void run_nops(uint64_t instructions)
{
	/* The loop itself has two more. */
	for (uint64_t passes = instructions / 500; passes; passes--)
		workload_straight(498);
}

void report_cost(const char *name, struct cost cost)
{
	printf("%s %.3f", name, cost.time);
	for (int i = 0; has_tallies() && i < TALLIES; i++)
		printf(" %s=%g", tally_names[i], cost.tallies[i]);
	printf("\n");
	fflush(stdout);
}

void report_value(const char *name, double value)
{
	printf("%s %.3f\n", name, value);
	fflush(stdout);
}

/* Unlike /proc/meminfo, this file shows the free pages that each CPU keeps. */
double memory_in_use(void)
{
	FILE *zones = fopen("/proc/zoneinfo", "re");
	long pages = sysconf(_SC_PHYS_PAGES);
	char line[256];

	MUST(zones);
	while (fgets(line, sizeof(line), zones))
		if (strstr(line, " pages free ") || strstr(line, " count: "))
			pages -= strtol(strrchr(line, ' '), NULL, 10);
	fclose(zones);
	return (double)pages * getpagesize();
}

void wait_for_quiet(void)
{
	if (!is_traced())
		sleep_ms(QUIET_AFTER_MS);
}

void use_real_time(bool use)
{
	struct sched_param priority = { use };

	MUST(!sched_setscheduler(0, use ? SCHED_FIFO : SCHED_OTHER, &priority));
}

int run_benchmark(const struct benchmark *cases, int argc, char **argv)
{
	for (const struct benchmark *c = cases; argc > 1 && c->name; c++) {
		if (strcmp(c->name, argv[1]) != 0)
			continue;
		pin_to_cpu(0);
		find_edge();
		if (argc > 2)
			case_argument = argv[2];
		c->run(argc > 2 ? strtol(argv[2], NULL, 10) : 1);
		return EXIT_SUCCESS;
	}
	fprintf(stderr, "usage: %s CASE [SIZE]\ncases:", argv[0]);
	for (; cases->name; cases++)
		fprintf(stderr, " %s", cases->name);
	fprintf(stderr, "\n");
	return EXIT_FAILURE;
}
