// SPDX-License-Identifier: GPL-2.0
/* Sums of intervals that are each too short to be estimated well. */
#include <glob.h>
#include <pmuctr.h>

#include "sampling.h"
#include "support.h"

/*
 * Which group sees an interval is chance. Each sum has enough intervals to bring
 * its deviation to a quarter of this, or less.
 */
#define SUMMED 0.1
/* Of a kernel's events, in another that has only the library's own. */
#define LEAKED 0.01

#define PASSES_PER_US (PASSES_PER_MS / 1000)
/* A stopped rota is parked within half a second. */
#define LONG_SLEEP_MS 700

FIXTURE(sums)
{
	int set;
	long long values[SOME_EVENTS], sums[SOME_EVENTS];
};

FIXTURE_SETUP(sums)
{
	REQUIRE_MANY_EVENTS();
	self->set = multiplexed_set(SOME_EVENTS);
}

FIXTURE_TEARDOWN(sums)
{
}

/* Returns the least of @values. */
static long long add_up(long long *sums, const long long *values)
{
	long long least = values[0];

	for (int i = 0; i < SOME_EVENTS; i++) {
		sums[i] += values[i];
		if (values[i] < least)
			least = values[i];
	}
	return least;
}

static bool kept_apart(long long stray, long long own)
{
	fprintf(stderr, "# %lld strayed from %lld: %.3f%%\n", stray, own,
		100.0 * (double)stray / (double)own);
	return stray >= 0 && (double)stray <= LEAKED * (double)own;
}

TEST_F(sums, of_starts_and_stops)
{
	const long long runs = 500, passes = 300 * PASSES_PER_US;

	for (int run = 0; run < runs; run++) {
		ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
		workload_mixed(passes);
		ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
		ASSERT_GE(add_up(self->sums, self->values), 0);
	}
	EXPECT_TRUE(mixed_values_match(self->sums, SOME_EVENTS, runs * passes,
				       SUMMED));
}

/* Each is over before a timer that is set at its start could fire. */
TEST_F(sums, of_starts_and_stops_around_microseconds)
{
	const long long runs = 4000, passes = 3 * PASSES_PER_US;
	long long shorter[SOME_EVENTS] = {};

	for (int run = 0; run < 2 * runs; run++) {
		ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
		workload_mixed(run % 2 ? passes : 2 * passes);
		ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
		add_up(run % 2 ? shorter : self->sums, self->values);
		spin_instructions(10000);
	}
	/* The difference leaves out what the library counts of itself. */
	for (int i = 0; i < SOME_EVENTS; i++)
		self->sums[i] -= shorter[i];
	EXPECT_TRUE(mixed_values_match(self->sums, SOME_EVENTS, runs * passes,
				       SUMMED));
}

TEST_F(sums, of_calibrated_regions_are_refused)
{
	struct pmuctr_region region;

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	EXPECT_EQ(PAPI_EINVAL,
		  pmuctr_calibrate(&region, self->set, SOME_EVENTS));
	EXPECT_TRUE(strstr(pmuctr_last_error(), "multiplexes"));
}

/* As a tracer measures, which never resets. */
TEST_F(sums, of_differences_between_reads)
{
	const long long regions = 1000, passes = 100 * PASSES_PER_US;
	long long before[SOME_EVENTS], stray = 0;

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	ASSERT_EQ(PAPI_OK, PAPI_read(self->set, self->values));
	for (int region = 0; region < regions; region++) {
		spin_instructions(20000);
		ASSERT_EQ(PAPI_OK, PAPI_read(self->set, before));
		stray += before[STORES] - self->values[STORES];
		workload_mixed(passes);
		ASSERT_EQ(PAPI_OK, PAPI_read(self->set, self->values));
		for (int i = 0; i < SOME_EVENTS; i++)
			self->sums[i] += self->values[i] - before[i];
	}
	EXPECT_TRUE(mixed_values_match(self->sums, SOME_EVENTS,
				       regions * passes, SUMMED));
	EXPECT_TRUE(kept_apart(stray, self->sums[STORES]));
}

/* As Caliper measures. Between the regions only the library stores anything. */
TEST_F(sums, of_a_read_and_a_reset_at_each_edge)
{
	const long long regions = 2000, passes = 30 * PASSES_PER_US;
	long long between[SOME_EVENTS] = {};

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	for (int region = 0; region < regions; region++) {
		spin_instructions(20000);
		ASSERT_EQ(PAPI_OK, PAPI_read(self->set, self->values));
		ASSERT_EQ(PAPI_OK, PAPI_reset(self->set));
		ASSERT_GE(add_up(between, self->values), 0);
		workload_mixed(passes);
		ASSERT_EQ(PAPI_OK, PAPI_read(self->set, self->values));
		ASSERT_EQ(PAPI_OK, PAPI_reset(self->set));
		ASSERT_GE(add_up(self->sums, self->values), 0);
	}
	EXPECT_TRUE(mixed_values_match(self->sums, SOME_EVENTS,
				       regions * passes, SUMMED));
	EXPECT_LE(between[STORES], regions * CALL_OVERHEAD);
}

#define ALTERNATIONS 1000LL
#define KERNEL_INSTRUCTIONS 120000

/* Gives @kernel and workload_spin() their own totals, 0.12 ms at a time. */
static void alternate(int set, void (*kernel)(uint64_t), uint64_t passes,
		      long long *own, long long *other)
{
	MUST(PAPI_start(set) == PAPI_OK);
	spin_instructions(10000000);
	MUST(PAPI_reset(set) == PAPI_OK);
	for (int i = 0; i < ALTERNATIONS; i++) {
		kernel(passes);
		MUST(PAPI_accum(set, own) == PAPI_OK);
		spin_instructions(KERNEL_INSTRUCTIONS);
		MUST(PAPI_accum(set, other) == PAPI_OK);
	}
}

TEST_F(sums, of_alternating_kernels_keep_their_stores_apart)
{
	const long long passes = KERNEL_INSTRUCTIONS / MIXED_INSTRUCTIONS;
	long long spun[SOME_EVENTS] = {};

	alternate(self->set, workload_mixed, passes, self->sums, spun);
	EXPECT_TRUE(mixed_values_match(self->sums, SOME_EVENTS,
				       ALTERNATIONS * passes, SUMMED));
	EXPECT_TRUE(is_near(spun[BRANCHES],
			    ALTERNATIONS * KERNEL_INSTRUCTIONS /
				    SPIN_INSTRUCTIONS * SPIN_BRANCHES,
			    SUMMED));
	EXPECT_TRUE(
		kept_apart(spun[STORES], ALTERNATIONS * passes * MIXED_STORES));
}

/* The emulator counts no arithmetic on Arm. */
#ifndef __aarch64__
TEST_F(sums, of_alternating_kernels_keep_their_flops_apart)
{
	const long long passes = KERNEL_INSTRUCTIONS / FLOPS_INSTRUCTIONS;
	const long long flops = ALTERNATIONS * passes * FLOPS_OPERATIONS;
	long long own[SOME_EVENTS + 1] = {}, spun[SOME_EVENTS + 1] = {};

	ASSERT_EQ(PAPI_OK, PAPI_add_event(self->set, PAPI_FP_OPS));
	alternate(self->set, workload_flops, passes, own, spun);
	EXPECT_TRUE(is_near(own[SOME_EVENTS], flops, SUMMED));
	EXPECT_TRUE(kept_apart(spun[SOME_EVENTS], flops));
}
#endif

TEST_F(sums, of_what_follows_a_write)
{
	const long long runs = 1000, passes = 5000 / MIXED_BRANCHES;
	const long long base = 1000;
	long long written[SOME_EVENTS];

	for (int i = 0; i < SOME_EVENTS; i++)
		written[i] = base;
	for (int run = 0; run < runs; run++) {
		ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
		ASSERT_EQ(PAPI_OK, PAPI_write(self->set, written));
		workload_mixed(passes);
		ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
		ASSERT_GE(add_up(self->sums, self->values), base);
	}
	EXPECT_TRUE(is_near(self->sums[BRANCHES] / runs,
			    base + passes * MIXED_BRANCHES, SUMMED));
	for (int i = 0; i < SOME_EVENTS; i++)
		self->sums[i] -= runs * base;
	EXPECT_TRUE(mixed_values_match(self->sums, SOME_EVENTS, runs * passes,
				       SUMMED));
}

/* Each start draws a new rota, as the last one has been parked. */
TEST_F_TIMEOUT(sums, of_runs_between_long_sleeps, 100)
{
	const long long runs = 60;

	for (int run = 0; run < runs; run++) {
		ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
		workload_mixed(PASSES_PER_MS);
		ASSERT_EQ(PAPI_OK, PAPI_stop(self->set, self->values));
		ASSERT_GT(add_up(self->sums, self->values), 0);
		sleep_ms(LONG_SLEEP_MS);
	}
	EXPECT_TRUE(mixed_values_match(self->sums, SOME_EVENTS,
				       runs * PASSES_PER_MS, SUMMED));
}

/* The turns have grown by the first sleep, yet each millisecond sees all groups. */
TEST_F_TIMEOUT(sums, of_intervals_after_long_sleeps_of_a_running_set, 100)
{
	const long long intervals = 60;

	ASSERT_EQ(PAPI_OK, PAPI_start(self->set));
	spin_instructions(100000000);
	for (int i = 0; i < intervals; i++) {
		sleep_ms(LONG_SLEEP_MS);
		ASSERT_EQ(PAPI_OK, PAPI_reset(self->set));
		workload_mixed(PASSES_PER_MS);
		ASSERT_EQ(PAPI_OK, PAPI_read(self->set, self->values));
		ASSERT_GT(add_up(self->sums, self->values), 0);
	}
	EXPECT_TRUE(mixed_values_match(self->sums, SOME_EVENTS,
				       intervals * PASSES_PER_MS, SUMMED));
}

#define REGIONS 600LL
#define REGION_PASSES (200 * PASSES_PER_US)

static void run_regions(void)
{
	char names[SOME_EVENTS * PAPI_MIN_STR_LEN], *end = names;

	for (int i = 0; i < SOME_EVENTS; i++) {
		name_event(i, end, PAPI_MIN_STR_LEN - 1);
		end = stpcpy(end + strlen(end), " ");
	}
	setenv("PAPI_EVENTS", names, 1);
	setenv("PAPI_MULTIPLEX", "1", 1);
	setenv("PAPI_HL_RECORDS", "0", 1);
	for (int i = 0; i < REGIONS; i++) {
		MUST(PAPI_hl_region_begin("mixed") == PAPI_OK);
		workload_mixed(REGION_PASSES);
		MUST(PAPI_hl_region_end("mixed") == PAPI_OK);
		MUST(PAPI_hl_region_begin("spin") == PAPI_OK);
		spin_instructions(100000);
		MUST(PAPI_hl_region_end("spin") == PAPI_OK);
	}
}

/* @region is its name in quotes. */
static long long reported(const char *report, const char *region, int event)
{
	char name[PAPI_MIN_STR_LEN], key[2 * PAPI_MIN_STR_LEN];
	const char *place = strstr(report, region);

	name_event(event, name, sizeof(name));
	snprintf(key, sizeof(key), "\"%s\":\"", name);
	MUST(place && (place = strstr(place, key)));
	return strtoll(place + strlen(key), NULL, 10);
}

TEST(sums_of_high_level_regions)
{
	char folder[] = "/tmp/regions-XXXXXX", report[8192] = "";
	long long sums[SOME_EVENTS];
	glob_t reports;
	pid_t child;
	FILE *file;

	REQUIRE_MANY_EVENTS();
	ASSERT_TRUE(mkdtemp(folder) && !chdir(folder));
	child = fork_child();
	if (!child) {
		run_regions();
		exit(EXIT_SUCCESS);
	}
	ASSERT_EQ(EXIT_SUCCESS, wait_for_child(child));
	ASSERT_EQ(0, glob("papi_hl_output/*.json", 0, NULL, &reports));
	file = fopen(reports.gl_pathv[0], "r");
	globfree(&reports);
	ASSERT_NE(NULL, file);
	ASSERT_GT(fread(report, 1, sizeof(report) - 1, file), 0);
	fclose(file);

	for (int i = 0; i < SOME_EVENTS; i++)
		sums[i] = reported(report, "\"mixed\"", i);
	EXPECT_TRUE(mixed_values_match(sums, SOME_EVENTS,
				       REGIONS * REGION_PASSES, SUMMED));
	EXPECT_TRUE(kept_apart(reported(report, "\"spin\"", STORES),
			       REGIONS * REGION_PASSES * MIXED_STORES));
}

TEST_HARNESS_MAIN
