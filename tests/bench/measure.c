// SPDX-License-Identifier: GPL-2.0
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

/* Enough that most see no timer interrupt, if they are short. */
#define BATCHES 11

static bool counts_accesses(void)
{
	return machine_is_emulated() && !machine_is_stock();
}

#ifdef __x86_64__
uint64_t now(void)
{
	__builtin_ia32_lfence();
	return __builtin_ia32_rdtsc();
}

static struct cost accesses(void)
{
	uint32_t reads, writes, rdpmcs, signature;

	__cpuid_count(0x40000080, 0, reads, writes, rdpmcs, signature);
	return (struct cost){ 0, reads, writes, rdpmcs };
}
#else
uint64_t now(void)
{
	uint64_t ticks, rate;

	__asm__ volatile("isb; mrs %0, cntvct_el0; mrs %1, cntfrq_el0"
			 : "=r"(ticks), "=r"(rate));
	return ticks / rate * 1000000000 + ticks % rate * 1000000000 / rate;
}

static struct cost accesses(void)
{
	uint64_t reads, writes;

	__asm__ volatile("mrs %0, S3_3_C15_C15_0; mrs %1, S3_3_C15_C15_1"
			 : "=r"(reads), "=r"(writes));
	return (struct cost){ 0, (double)reads, (double)writes, 0 };
}
#endif

struct cost spent(void)
{
	struct cost total = counts_accesses() ? accesses() : (struct cost){};

	total.time = (double)now();
	return total;
}

struct cost share(struct cost total, struct cost base, double times)
{
	return (struct cost){ (total.time - base.time) / times,
			      (total.reads - base.reads) / times,
			      (total.writes - base.writes) / times,
			      (total.rdpmcs - base.rdpmcs) / times };
}

static int by_time(const void *first, const void *second)
{
	const struct cost *a = first, *b = second;

	return (a->time > b->time) - (a->time < b->time);
}

static struct cost batch_at_rank(operation *loop, long times, int rank)
{
	struct cost batches[BATCHES];

	/* Page faults, lazy set-up and, on silicon, cold caches. */
	loop(times);
	for (int i = 0; i < BATCHES; i++) {
		struct cost before = spent();

		loop(times);
		batches[i] = share(spent(), before, (double)times);
	}
	qsort(batches, BATCHES, sizeof(*batches), by_time);
	return batches[rank];
}

struct cost measure(operation *loop, long times)
{
	return batch_at_rank(loop, times, BATCHES / 2);
}

struct cost measure_least(operation *loop, long times)
{
	return batch_at_rank(loop, times, 0);
}

void report_cost(const char *name, struct cost cost)
{
	if (counts_accesses())
		printf("%s %.3f %.2f %.2f %.2f\n", name, cost.time, cost.reads,
		       cost.writes, cost.rdpmcs);
	else
		report_value(name, cost.time);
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
	sleep_ms(2000);
}

int run_benchmark(const struct benchmark *cases, int argc, char **argv)
{
	for (const struct benchmark *c = cases; argc > 1 && c->name; c++) {
		if (strcmp(c->name, argv[1]) != 0)
			continue;
		pin_to_cpu(0);
		c->run(argc > 2 ? strtol(argv[2], NULL, 10) : 1);
		return EXIT_SUCCESS;
	}
	fprintf(stderr, "usage: %s CASE [SIZE]\ncases:", argv[0]);
	for (; cases->name; cases++)
		fprintf(stderr, " %s", cases->name);
	fprintf(stderr, "\n");
	return EXIT_FAILURE;
}
