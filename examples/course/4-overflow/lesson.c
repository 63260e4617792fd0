// SPDX-License-Identifier: BSD-3-Clause
/* Lesson 4: find where the instructions go, by interrupting every so many. */
#include <stdlib.h>

#include "../library.h"
#include "../machine.h"

#define HOT_INSTRUCTIONS 12000000
#define COLD_INSTRUCTIONS 4000000
#define ROUNDS 2
#define FEWEST_SAMPLES 20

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
	/* Throttling leaves far more than this, and stock QEMU far fewer. */
	if (delivered < FEWEST_SAMPLES)
		cannot_count("overflows as they happen");
	printf("%9d %9lld %9lld %9lld %14lld\n", threshold, samples_in_hot,
	       delivered, lost, estimate);
	return llabs(estimate - HOT_INSTRUCTIONS) < HOT_INSTRUCTIONS / 5;
}

/* A profile is too rough to show a small mistake, so these are exact. */
static bool weighs_made_up_samples(void)
{
	static const struct {
		struct sample sample;
		long long weight;
	} cases[] = {
		{ { 1000, 7, 7 }, 1000 },
		{ { 1000, 7, 8 }, 2000 },
		{ { 999999937, 8, 12 }, 4999999685 },
	};
	bool solved = true;

	printf("\nMade up:\n%9s %12s %9s %12s\n", "threshold", "lost before",
	       "lost now", "your weight");
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		const struct sample *made_up = &cases[i].sample;
		long long yours = weight_of(made_up);

		printf("%9lld %12lld %9lld %12lld   %s\n", made_up->threshold,
		       made_up->lost_before, made_up->lost_now, yours,
		       yours == cases[i].weight ? "right" : "wrong");
		solved &= yours == cases[i].weight;
	}
	return solved;
}

int main(void)
{
	static const int thresholds[] = { 199999, 49999, 4999, 997 };
	int set = create_set();
	bool solved = true;

	check(PAPI_add_event(set, PAPI_TOT_INS));

	printf("hot() executes %d instructions, and cold() %d.\n\n",
	       HOT_INSTRUCTIONS, COLD_INSTRUCTIONS);
	printf("%9s %9s %9s %9s %14s\n", "threshold", "in hot()", "delivered",
	       "lost", "your estimate");
	for (size_t i = 0; i < sizeof(thresholds) / sizeof(*thresholds); i++)
		solved &= profile(set, thresholds[i]);
	solved &= weighs_made_up_samples();
	return verdict(solved);
}
