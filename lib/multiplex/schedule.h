/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Whose turn is next, and for how long. Both are left partly to chance: on a
 * fixed rota, a program whose period matches the round would show each group
 * the same phase every time, and no length of run would mend that.
 */
#pragma once

#include <stdint.h>

/* No turn is shorter, or rotation would be most of what there is to count. */
#define PC_TURN_SHORTEST_NS 100000
/* The mean turn of a young set, unless its @turn_ns is shorter still. */
#define PC_TURN_FIRST_NS 1000000
/* From then on it is this fraction of the set's age, up to @turn_ns. */
#define PC_TURNS_PER_AGE 256

/* The mean length of a turn for a set whose target has run @age ns. */
uint64_t pc_turn_mean(uint64_t turn_ns, uint64_t age);

/* A length from half of @mean to one and a half times it. */
uint64_t pc_turn_length(uint64_t mean, uint64_t *random);

/*
 * Picks a group other than @current, given the time that each of the @count
 * groups has run: one that has not run yet, or else one of those most behind.
 */
int pc_turn_group(const uint64_t *ran, int count, int current, uint64_t mean,
		  uint64_t *random);
