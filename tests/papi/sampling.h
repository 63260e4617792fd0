/* SPDX-License-Identifier: GPL-2.0 */
/* Event sets for the tests of overflow, profiling and multiplexing. */
#ifndef PAPI_SAMPLING_H
#define PAPI_SAMPLING_H

#include <papi.h>
#include <stdbool.h>
#include <stdint.h>

#define OVERFLOW_SIGNAL (SIGRTMIN + 2)

/* More than any of the emulated PMUs has counters for. */
#define MANY_EVENTS 24
#define MOST_EVENTS 64

/* Initialises the library if need be. Failures abort the test. */
int set_with_event(int code);

/* Runs @count instructions of workload_spin(). */
void spin_instructions(uint64_t count);

/*
 * A multiplexed set of @count distinct events that the emulator counts. The
 * first is instructions and the second branches.
 */
int multiplexed_set(int count);

/*
 * Whether each of @count values is within @tolerance of its count in @passes
 * passes of workload_mixed(). Prints a TAP comment with the worst error.
 */
bool mixed_values_match(const long long *values, int count, uint64_t passes,
			double tolerance);

/* The sets with those events need the project's own emulator. */
#define REQUIRE_MANY_EVENTS()                                   \
	REQUIRE(machine_is_emulated() && !machine_is_stock() && \
			!machine_is_parallel(),                 \
		"the emulator's many encodings, on instruction time")

#endif
