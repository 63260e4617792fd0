/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What ambient components have in common. Their values belong to the process or
 * the machine, so a set has no target, no domain and no counters to wait for,
 * and a thread may run any number of them. Overflow is found by polling.
 */
#pragma once

#include "set/set.h"

#pragma GCC visibility push(hidden)

/* At the start of the component's part. */
struct pc_ambient_part {
	_Atomic uint32_t runner; /* the token of the thread that started it */
};

#define PC_AMBIENT_INFO                                                   \
	.version = PMUCTR_VERSION_STRING, .num_cntrs = PC_SET_MAX_EVENTS, \
	.num_mpx_cntrs = PC_SET_MAX_EVENTS

/* This leaves the events' operations, start, read, totals and stop. */
#define PC_AMBIENT_OPERATIONS                                               \
	.query = pc_ambient_query, .bind = pc_ambient_bind,                 \
	.unbind = pc_ambient_nothing, .admit = pc_ambient_admit,            \
	.change = pc_ambient_nothing, .forked = pc_ambient_release,         \
	.set_option = pc_ambient_set_option,                                \
	.get_option = pc_ambient_get_option, .state_bits = pc_ambient_zero, \
	.claim = pc_ambient_claim, .release = pc_ambient_release,           \
	.runs_elsewhere = pc_ambient_runs_elsewhere,                        \
	.check_overflow = pc_ambient_zero

int pc_ambient_query(int option);
int pc_ambient_bind(struct pc_set *set);
void pc_ambient_nothing(struct pc_set *set);
int pc_ambient_zero(const struct pc_set *set);
int pc_ambient_admit(struct pc_set *set, const struct pc_event *event);
int pc_ambient_set_option(struct pc_set *set, int option,
			  const PAPI_option_t *value);
int pc_ambient_get_option(const struct pc_set *set, int option,
			  PAPI_option_t *value);
int pc_ambient_claim(struct pc_set *set);
void pc_ambient_release(struct pc_set *set);
bool pc_ambient_runs_elsewhere(const struct pc_set *set);

/* For the operation "running": the caller's armed set of @component. */
struct pc_set *pc_ambient_armed(int component);

/* For "refresh": @disabled is PAPI's code, and comes with a @reason. */
void pc_ambient_publish(PAPI_component_info_t *info, int events, int disabled,
			const char *reason);

#pragma GCC visibility pop
