/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Counts a set whose terms do not fit the counters at once, by giving groups of
 * them turns. The calls are those of &struct pc_component.
 */
#pragma once

#include "driver/driver.h"
#include "set/set.h"

/* What to count and where. It stays as it is from start to stop. */
struct pc_multiplex_job {
	const struct pc_set *set;
	const struct pc_context *context;
	unsigned int modes; /* as for pc_assign() */
	uint32_t config_flags;
	int turn_ns; /* the mean length that turns grow to */
};

/* Made by the first start, and good until the events or the modes change. */
struct pc_multiplex;

int pc_multiplex_start(struct pc_multiplex **multiplex,
		       const struct pc_multiplex_job *job);
int pc_multiplex_read(struct pc_multiplex *multiplex, long long *values,
		      bool reset);
int pc_multiplex_totals(const struct pc_multiplex *multiplex,
			long long *values);
int pc_multiplex_seen(const struct pc_multiplex *multiplex, bool since_reset,
		      struct pc_seen *seen);
int pc_multiplex_stop(struct pc_multiplex *multiplex, long long *values);
void pc_multiplex_free(struct pc_multiplex *multiplex);

/* From rotator.c: keeps its thread from before a set inherits, to shutdown. */
int pc_rotator_prepare(void);
void pc_rotator_shutdown(void);
