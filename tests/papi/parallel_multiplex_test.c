// SPDX-License-Identifier: GPL-2.0
/* Reads that race with rotations on another CPU. */
#include <sys/mman.h>

#include "sampling.h"
#include "support.h"

#define READS 1000
#define SHORTEST_TURN_NS 100000

/*
 * Page faults are counted in every turn, so their sum is exact: a read that saw
 * half of a rotation would miss a turn's faults, or have them twice.
 */
TEST(a_read_never_sees_half_of_a_rotation)
{
	PAPI_option_t option = { .multiplex.ns = SHORTEST_TURN_NS };
	long long values[MANY_EVENTS + 1], first = 0;
	long page_size = sysconf(_SC_PAGESIZE);
	/* Shared, so that no huge page spares them their faults. */
	char *pages = mmap(NULL, READS * page_size, PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int set;

	REQUIRE(machine_is_emulated() && !machine_is_stock(),
		"the emulator's many encodings");
	REQUIRE_CPUS(2);
	ASSERT_NE(MAP_FAILED, (void *)pages);
	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	ASSERT_EQ(PAPI_OK, PAPI_set_opt(PAPI_DEF_MPX_NS, &option));
	set = multiplexed_set(MANY_EVENTS);
	ASSERT_EQ(PAPI_OK, PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
	/* The library's thread stays on the CPUs of the one that starts it. */
	pin_to_cpu(1);
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	pin_to_cpu(0);

	for (int i = 0; i < READS; i++) {
		pages[i * page_size] = 1;
		ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
		/* The first rounds also fault in the code and its stack. */
		if (i <= READS / 10)
			first = values[MANY_EVENTS] - i;
		ASSERT_EQ(first + i, values[MANY_EVENTS]);
	}
	for (int i = 0; i < MANY_EVENTS; i++)
		EXPECT_GE(values[i], 0);
}

TEST_HARNESS_MAIN
