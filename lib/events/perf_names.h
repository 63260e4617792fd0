/* SPDX-License-Identifier: BSD-3-Clause */
/* The vendors' events as perf spells them, from presets/perf-names.txt. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The event needs what the module does not program. */
#define PC_PERF_NO_CODE UINT64_MAX

struct pc_perf_event {
	uint64_t code;
	uint64_t second; /* the value of its second register, or 0 */
	uint64_t cores; /* bit n is word n of pc_perf_cores */
	uint32_t name; /* in pc_perf_strings */
};

extern const char pc_perf_cores[]; /* separated by spaces */
extern const char pc_perf_strings[];
extern const struct pc_perf_event pc_perf_events[];
extern const unsigned int pc_perf_event_count;

/* The bit of a kind of this machine in &pc_perf_event.cores, or 0. */
uint64_t pc_perf_core(unsigned int kind);

/* The event of this name on any of @cores, or NULL. */
const struct pc_perf_event *pc_perf_event(uint64_t cores, const char *name);
