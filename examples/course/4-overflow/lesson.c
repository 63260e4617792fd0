// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 4: find where the instructions go, by interrupting every so many. */
#include <papi.h>
#include <pmuctr.h>
#include <stdlib.h>

#include "../exercises.h"
#include "../machine.h"

#define HOT_INSTRUCTIONS 12000000
#define COLD_INSTRUCTIONS 4000000
#define ROUNDS 2

/* The linker marks the two ends of a section that has such a name. */
extern const char hot_start[] __asm__("__start_hot_code");
extern const char hot_end[] __asm__("__stop_hot_code");

__attribute__((noinline, section("hot_code"))) static void hot(void)
{
	short_loop(HOT_INSTRUCTIONS / ROUNDS / 2);
}

__attribute__((noinline)) static void cold(void)
{
	short_loop(COLD_INSTRUCTIONS / ROUNDS / 2);
}

static struct sample sample;
static long long samples_in_hot, estimate;

static void on_overflow(int set, void *pc, long long vector, void *context)
{
	sample.lost_before = sample.lost_now;
	pmuctr_overflow_counts(set, PAPI_TOT_INS, NULL, &sample.lost_now);
	if ((const char *)pc >= hot_start && (const char *)pc < hot_end) {
		samples_in_hot++;
		estimate += weight_of(&sample);
	}
}

static void check(int status)
{
	if (status >= PAPI_OK)
		return;
	fprintf(stderr, "%s\n", pmuctr_last_error());
	exit(2);
}

static bool profile(int set, int threshold)
{
	long long delivered, lost;

	sample = (struct sample){ .threshold = threshold };
	samples_in_hot = estimate = 0;
	check(PAPI_overflow(set, PAPI_TOT_INS, threshold, 0, on_overflow));
	check(PAPI_start(set));
	for (int round = 0; round < ROUNDS; round++) {
		hot();
		cold();
	}
	check(PAPI_stop(set, NULL));
	check(pmuctr_overflow_counts(set, PAPI_TOT_INS, &delivered, &lost));
	printf("%9d %9lld %9lld %9lld %14lld\n", threshold, samples_in_hot,
	       delivered, lost, estimate);
	return llabs(estimate - HOT_INSTRUCTIONS) < HOT_INSTRUCTIONS / 5;
}

int main(void)
{
	static const int thresholds[] = { 199999, 49999, 4999, 997 };
	int set = PAPI_NULL;
	bool solved = true;

	check(PAPI_library_init(PAPI_VER_CURRENT));
	check(PAPI_create_eventset(&set));
	check(PAPI_add_event(set, PAPI_TOT_INS));

	printf("hot() executes %d instructions, and cold() %d.\n\n",
	       HOT_INSTRUCTIONS, COLD_INSTRUCTIONS);
	printf("%9s %9s %9s %9s %14s\n", "threshold", "in hot()", "delivered",
	       "lost", "your estimate");
	for (size_t i = 0; i < sizeof(thresholds) / sizeof(*thresholds); i++)
		solved &= profile(set, thresholds[i]);
	return verdict(solved);
}
