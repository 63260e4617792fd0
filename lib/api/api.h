/* SPDX-License-Identifier: BSD-3-Clause */
/* What this folder's files share. */
#pragma once

#include <stdatomic.h>

#include "events/event.h"
#include "set/component.h"

#pragma GCC visibility push(hidden)

/* init.c: initialises the library, but leaves a forked child its sets. */
int pc_library_join(void);

/* components.c */
extern const struct pc_component *const pc_components[PC_COMPONENTS];
int pc_components_init(void);
/* PAPI_OK, or records PAPI_ENOCMP. */
int pc_component_check(int component);
/* PAPI_get_component_info(), as papi.h has it. */
const PAPI_component_info_t *pc_component_info(int component);

/* Call it before a component's operations; false if it is PC_TURNED_OFF. */
bool pc_component_use(int component);
#define PC_TURNED_OFF "the program turned it off, with PAPI_disable_component()"

/* How many components, from the first, may have been used. */
extern atomic_int pc_components_used;

/* Calls an operation that takes no arguments, of each of those that has it. */
#define PC_EACH_COMPONENT(operation)                          \
	for (int each = 0; each < pc_components_used; each++) \
		if (pc_components[each]->operation)           \
	pc_components[each]->operation()

/* events.c: PAPI_get_event_info(), _enum_event() and _enum_cmp_event(). */
int pc_event_info(int event, PAPI_event_info_t *info);
int pc_event_enumerate(int *event, int modifier);
int pc_component_enumerate(int *event, int modifier, int component);

/* events.c: the bits of enum pc_nature. */
unsigned int pc_event_nature(int event);

/* threads.c: the list of threads. */
int pc_members_join(void);
void pc_members_exit(void);
void pc_members_clear(void);
void pc_members_after_fork(void);

#pragma GCC visibility pop
