/* SPDX-License-Identifier: BSD-3-Clause */
/* The events of energy, and the module's meters behind them. */
#pragma once

#include "driver/driver.h"
#include "events/event.h"
#include "set/component.h"

#pragma GCC visibility push(hidden)

extern PAPI_component_info_t pc_rapl_info;

/* The component's operations on events. */
void pc_rapl_refresh(void);
int pc_rapl_find(const char *name, bool prefixed, int *event);
int pc_rapl_next(const struct pc_event *after, int *event);
unsigned int pc_rapl_nature(const struct pc_event *event);
void pc_rapl_event_info(const struct pc_event *event, PAPI_event_info_t *info);

/* Whether @meter is one of those that @event adds up. */
bool pc_rapl_uses(const struct pc_event *event,
		  const struct pmuctr_energy *meter);

/*
 * Makes the value of @event, where its meters have counted @units in all, and
 * @meter is any of them. Returns false if a long long cannot hold it.
 */
bool pc_rapl_value(const struct pc_event *event,
		   const struct pmuctr_energy *meter, uint64_t units,
		   long long *value);

/* Records an errno of the driver's calls on meters, and returns PAPI's code. */
int pc_rapl_fail(int error) __attribute__((cold));

#pragma GCC visibility pop
