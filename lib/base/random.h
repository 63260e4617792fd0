/* SPDX-License-Identifier: BSD-3-Clause */
/* Chance that a signal handler may use, and that leaves rand() alone. */
#pragma once

#include <stdint.h>

/* SplitMix64. Any state will do, zero included. */
static inline uint64_t pc_random(uint64_t *state)
{
	uint64_t bits = *state += 0x9e3779b97f4a7c15;

	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
	return bits ^ (bits >> 31);
}

/* From 0 to @limit - 1; 0 if @limit is 0. */
static inline uint64_t pc_random_below(uint64_t *state, uint64_t limit)
{
	return ((unsigned __int128)pc_random(state) * limit) >> 64;
}
