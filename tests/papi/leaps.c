// SPDX-License-Identifier: GPL-2.0
#include "leaps.h"

#include "emulator.h"

/*
 * No real counter gains 2^31 while an interrupt is on its way, or 2^45 between
 * two of the module's looks.
 */
#define SHORT_LEAP (1ULL << 30)
#define LONG_LEAP (1ULL << 44)

bool counters_are_wide(void)
{
#ifdef __aarch64__
	return emulator_has("max");
#else
	return !emulator_has("pmu-width=40");
#endif
}

/* An emulated cycle is an instruction, but for string instructions. */
static bool advanced_by(uint64_t events, long long *last, const long long *now)
{
	bool right = true;

	for (int i = 0; i < 2; i++) {
		right &= count_matches(i ? COUNT_CYCLES : COUNT_INSTRUCTIONS,
				       events, LIBRARY_OVERHEAD,
				       now[i] - last[i]);
		last[i] = now[i];
	}
	return right;
}

bool counts_past(int set, int bits, pause_between *pause)
{
	uint64_t size = bits > 32 ? LONG_LEAP : SHORT_LEAP;
	/* A quarter more, for a counter that does not start at 0. */
	int leaps = (5ULL << (bits - 2)) / size;
	long long last[2] = {}, now[2];
	bool right = true;

	CALL(PAPI_start(set));
	for (int leap = 0; right && leap < leaps; leap++) {
		emulator_leap(size);
		CALL(pmuctr_read(set, now, 2));
		right = advanced_by(size, last, now);

		uint64_t spent = pause(leap);

		CALL(PAPI_read(set, now));
		right &= advanced_by(spent, last, now);
	}
	CALL(PAPI_stop(set, now));
	return right && advanced_by(0, last, now);
}
