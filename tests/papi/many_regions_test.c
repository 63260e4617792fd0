// SPDX-License-Identifier: GPL-2.0
/* A million regions take memory in proportion. */
#include <papi.h>

#include "support.h"

/* As the manual gives it, for one event and a name of up to 7 characters. */
#define RECORD_SIZE (48 + 8 + 8)
/* The last block may be nearly empty. */
#define SLACK (32 << 10)

static long long heap_bytes(void)
{
	PAPI_dmem_info_t memory;

	MUST(!PAPI_get_dmem_info(&memory));
	return memory.heap * 1024;
}

TEST(memory_grows_with_the_number_of_regions)
{
	long long before;

	setenv("PAPI_EVENTS", "PAPI_TOT_INS", 1);
	MUST(!PAPI_hl_region_begin("all"));
	before = heap_bytes();
	for (long long done = 0, goal = 10000; goal <= 1000000; goal *= 10) {
		for (; done < goal; done++)
			MUST(!PAPI_hl_region_begin("step") &&
			     !PAPI_hl_region_end("step"));
		/* A hundredth more for the unused end of each block. */
		EXPECT_LE(heap_bytes() - before,
			  done * RECORD_SIZE * 101 / 100 + SLACK);
	}
	/* The harness ends a test with _exit(), so no report is written. */
}

TEST_HARNESS_MAIN
