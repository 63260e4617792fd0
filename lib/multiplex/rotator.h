/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The library's one thread, which times the turns of every multiplexed set in
 * the process. It blocks all signals and sends none, so the program's timers,
 * handlers and sleeping threads never notice it.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>
#include <sys/types.h>

#define PC_ROTOR_FINISHED 0

/* Something to rotate. Start from zeros, and set only @turn. */
struct pc_rotor {
	/*
	 * Runs on the rotator's thread. Returns the nanoseconds until it wants
	 * to be called again, or PC_ROTOR_FINISHED. Slow ones wait longer.
	 */
	uint64_t (*turn)(struct pc_rotor *rotor);
	LIST_ENTRY(pc_rotor) link;
	uint64_t due;
	uint64_t last_took;
	pid_t process;
	bool listed;
};

/* The thread exists from the first hold to the last release. */
int pc_rotator_hold(struct pc_rotor *rotor);
void pc_rotator_release(struct pc_rotor *rotor);

/* Has a held rotor's first turn called in @delay nanoseconds. */
void pc_rotator_add(struct pc_rotor *rotor, uint64_t delay);

/* On return no turn of @rotor is in progress, and none will follow. */
void pc_rotator_remove(struct pc_rotor *rotor);

/* False in the child of a fork, which has the rotor but not the thread. */
bool pc_rotor_is_held(const struct pc_rotor *rotor);
