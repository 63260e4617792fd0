// SPDX-License-Identifier: GPL-2.0
#include "tolerance.h"

#include <inttypes.h>
#include <stdio.h>

#include "machine.h"

/* Stock QEMU's counters follow one clock, which runs in every CPU's turn. */
#define STOCK_PARTS 1000

/*
 * Silicon: x86 counts one more instruction and branch for each interrupt and
 * page fault, and a preempted reader repeats its snapshot.
 */
#define RETIRED_PARTS 1000
#define RETIRED_SLACK 200

/*
 * Silicon: AMD and most Arm cores count these before they retire, so replays
 * and the wrong path after a loop's last pass are included.
 */
#define SPECULATIVE_PARTS 10
#define SPECULATIVE_SLACK 2000

/*
 * Silicon: no core retires more than about ten instructions a cycle, and the
 * workloads never wait for more than a forwarded store or an addition.  Cold
 * caches and fences make the calls around them slow.
 */
#define MOST_INSTRUCTIONS_PER_CYCLE 12
#define MOST_CYCLES_PER_INSTRUCTION 20
#define CYCLE_SLACK 200000

bool count_is_available(enum count_type type)
{
	if (!machine_is_stock())
		return true;
	/* Without -icount, stock QEMU has only cycles, which are host time. */
	return type == COUNT_CYCLES ||
	       (type == COUNT_INSTRUCTIONS && !machine_is_parallel());
}

bool count_is_exact(enum count_type type)
{
	struct count_range range = count_range(type, 1000000, 0);

	return count_is_available(type) && range.low == range.high;
}

static struct count_range around(uint64_t expected, uint64_t overhead,
				 uint64_t error)
{
	return (struct count_range){ expected - error,
				     expected + overhead + error };
}

static struct count_range on_silicon(enum count_type type, uint64_t expected,
				     uint64_t overhead)
{
	switch (type) {
	case COUNT_INSTRUCTIONS:
	case COUNT_BRANCHES:
		return around(expected, overhead + RETIRED_SLACK,
			      expected / RETIRED_PARTS);
	case COUNT_CYCLES:
		return (struct count_range){
			expected / MOST_INSTRUCTIONS_PER_CYCLE,
			(expected + overhead) * MOST_CYCLES_PER_INSTRUCTION +
				CYCLE_SLACK,
		};
	default:
		return around(expected, overhead + SPECULATIVE_SLACK,
			      expected / SPECULATIVE_PARTS);
	}
}

struct count_range count_range(enum count_type type, uint64_t expected,
			       uint64_t overhead)
{
	if (!machine_is_emulated())
		return on_silicon(type, expected, overhead);
	/* Host time says only that the work took some, and did not go back. */
	if (machine_is_stock() && machine_is_parallel())
		return (struct count_range){ !!expected, INT64_MAX };
	if (machine_is_stock() && machine_cpu_count() > 1)
		return around(expected, overhead, expected / STOCK_PARTS);
	return around(expected, overhead, 0);
}

bool count_matches(enum count_type type, uint64_t expected, uint64_t overhead,
		   uint64_t seen)
{
	static const char *const names[] = {
		[COUNT_INSTRUCTIONS] = "instructions",
		[COUNT_CYCLES] = "cycles",
		[COUNT_BRANCHES] = "branches",
		[COUNT_LOADS] = "loads",
		[COUNT_STORES] = "stores",
		[COUNT_FLOPS] = "floating-point operations",
	};
	struct count_range range = count_range(type, expected, overhead);

	if (seen >= range.low && seen <= range.high)
		return true;
	fprintf(stderr,
		"# counted %" PRId64 " %s for %" PRIu64 " (%+" PRId64
		"); allowed: %" PRIu64 " to %" PRIu64 "\n",
		(int64_t)seen, names[type], expected,
		(int64_t)(seen - expected), range.low, range.high);
	return false;
}
