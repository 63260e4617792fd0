// SPDX-License-Identifier: GPL-2.0
/* PMUCTR_FUZZ_SEED and PMUCTR_FUZZ_OPERATIONS choose another run. */
#include "fuzz.h"
#include "kmemleak.h"
#include "kmod.h"

static long setting(const char *name, long otherwise)
{
	const char *text = getenv(name);

	return text ? strtol(text, NULL, 0) : otherwise;
}

/* Only a test with a fixture can have a timeout of its own. */
FIXTURE(fuzzer){};

FIXTURE_SETUP(fuzzer)
{
	REQUIRE_GUEST("hotplug and reloading");
}

FIXTURE_TEARDOWN(fuzzer)
{
}

TEST_F_TIMEOUT(fuzzer, disturbs_neither_kernel_nor_checker, 100000)
{
	long seed = setting("PMUCTR_FUZZ_SEED", 1);
	const struct fuzz_report *report;

	report = fuzz(seed, setting("PMUCTR_FUZZ_OPERATIONS", 50000));
	printf("# seed %ld: %ld operations, %ld contexts, %ld configurations, %ld attaches, %ld page reads, %ld signals, %ld samples, %ld children, %ld hotplugs, %ld reloads, %ld perf events, %ld exact loops, %ld revoked\n",
	       seed, report->operations, report->opened, report->configured,
	       report->attached, report->page_reads, report->signals,
	       report->samples, report->children, report->hotplugs,
	       report->reloads, report->perf_events, report->exact,
	       report->revoked);

	EXPECT_EQ(0, (long)report->violations);
	EXPECT_EQ(0, (long)report->wrong);
	EXPECT_EQ(0, (long)report->crashes);
	if (has_kmemleak())
		EXPECT_FALSE(kernel_has_leaked());

	EXPECT_GT((long)report->exact, 0);
	EXPECT_GT((long)report->configured, report->operations / 100);
	EXPECT_GT((long)report->attached, 0);
	EXPECT_GT((long)report->rotas, 0);
	EXPECT_GT((long)report->paces, 0);
	EXPECT_GT((long)report->ledgers, 0);
	EXPECT_GT((long)report->surveys, 0);
	EXPECT_GT((long)report->page_reads, 0);
	EXPECT_GT((long)report->signals, 0);
	EXPECT_GT((long)report->samples, 0);
	EXPECT_GT((long)report->children, 0);
}

TEST_HARNESS_MAIN
