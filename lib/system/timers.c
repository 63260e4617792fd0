// SPDX-License-Identifier: BSD-3-Clause
/* The real-time clocks. All are async-signal-safe. */
#include <papi.h>

#include "base/clock.h"
#include "base/library.h"
#include "system/ticks.h"

/* From the monotonic clock to the date, as of the first call. */
static _Atomic uint64_t date_offset;

__attribute__((cold, noinline)) static uint64_t find_date_offset(void)
{
	uint64_t offset =
		(pc_clock_ns(CLOCK_REALTIME) - pc_clock_ns(CLOCK_MONOTONIC)) |
		1;
	uint64_t first = 0;

	return atomic_compare_exchange_strong(&date_offset, &first, offset) ?
		       offset :
		       first;
}

/* The date, except that it does not follow when someone sets the clock. */
long long PAPI_get_real_nsec(void)
{
	uint64_t now = pc_clock_ns(CLOCK_MONOTONIC);
	uint64_t offset =
		atomic_load_explicit(&date_offset, memory_order_relaxed);

	now += pc_likely(offset) ? offset : find_date_offset();
	return (long long)now;
}

long long PAPI_get_real_usec(void)
{
	return PAPI_get_real_nsec() / 1000;
}

long long PAPI_get_real_cyc(void)
{
	return (long long)pc_ticks();
}
