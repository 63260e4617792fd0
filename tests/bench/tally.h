/* SPDX-License-Identifier: GPL-2.0 */
/* Counts, for the whole machine, of what costs silicon more than a cycle. */
#ifndef BENCH_TALLY_H
#define BENCH_TALLY_H

#include <stdbool.h>

enum tally {
	RDPMC,
	READ_COUNTER,
	READ_SELECT,
	WRITE_COUNTER,
	WRITE_SELECT,
	WRITE_FIXED_CONTROL,
	WRITE_GLOBAL_CONTROL,
	FIRMWARE_CALL,
	SYSTEM_CALL,
	TALLIES
};

/* As costs.ini spells them. */
extern const char *const tally_names[TALLIES];

/* Only the project's emulator reports the accesses to PMU registers. */
bool has_tallies(void);

/*
 * Whether system calls are counted: BENCH_TRACE_STATS names the statistics of a
 * trace buffer that records each one.  The times of such a run are of no use.
 */
bool is_traced(void);

/* The totals so far. */
void read_tallies(double totals[TALLIES]);

/* So far on CPU 0.  The first are the PMU's: on x86, all NMIs. */
long overflow_interrupts(void);
long timer_interrupts(void);

#endif
