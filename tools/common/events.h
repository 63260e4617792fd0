/* SPDX-License-Identifier: BSD-3-Clause */
/* The commands' ways into the library. Those that return no error die of one. */
#ifndef TOOLS_EVENTS_H
#define TOOLS_EVENTS_H

#include <pmuctr.h>

#include "common/cli.h"
#include "api/commands.h"

#define GENERAL_COUNTERS ((1ULL << PMUCTR_FIXED) - 1)

/* --cpu NAME, for the commands that only describe events. */
#define OPTION_CPU 0x100
#define CPU_OPTION                                         \
	{                                                  \
		"cpu", required_argument, NULL, OPTION_CPU \
	}
#define CPU_HELP \
	"describe that processor ('pmuctr list cpus'); needs no module\n"

/* Starts the library, for the processor called @cpu or else for this machine. */
void start_library(const char *cpu);

/* The same, but without @cpu the module must say what this machine has. */
void start_describing_library(const char *cpu);

/* The same for this machine, which must be able to count. */
void start_counting_library(void);

/* Whether start_library() was given a processor. */
bool describing_other_cpu(void);

/* Why this machine cannot count; NULL if it can, or another is described. */
const char *counting_problem(void);

/* Finds a countable event. Returns NULL, or why there is none of that name. */
const char *find_event(const char *name, int *code);
int require_event(const char *name);

const struct pc_event *resolve_event(int code);
void describe_event(int code, PAPI_event_info_t *info);

static inline bool is_sum_of_counters(const struct pc_event *event)
{
	return event->component == PC_CPU_COMPONENT && event->weighted &&
	       event->term_count && !event->software;
}

/* Whether the events can all be counted, and at the same time. */
bool events_fit(const int *codes, int count);

/* An event set of that component, or of the processor's. */
int create_set_of(int component);
int create_set(void);
void destroy_set(int set);

/* Walks PAPI_PRESET_MASK, PAPI_NATIVE_MASK or PAPI_UE_MASK, available or not. */
#define for_each_event(code, family)                                        \
	for (bool more =                                                    \
		     ((code) = (family),                                    \
		     PAPI_enum_event(&(code), PAPI_ENUM_FIRST) == PAPI_OK); \
	     more;                                                          \
	     more = PAPI_enum_event(&(code), PAPI_ENUM_EVENTS) == PAPI_OK)

/* Walks a component's native events. A described processor has only its own. */
#define for_each_native(code, component)                                     \
	for (bool more =                                                     \
		     ((code) = PAPI_NATIVE_MASK,                             \
		     (!(component) || !describing_other_cpu()) &&            \
			      !PAPI_enum_cmp_event(&(code), PAPI_ENUM_FIRST, \
						   component));              \
	     more; more = !PAPI_enum_event(&(code), PAPI_ENUM_EVENTS))

/* Walks the masks and modifiers of the native event @code. */
#define for_each_qualifier(qualifier, code) \
	for ((qualifier) = (code);          \
	     PAPI_enum_event(&(qualifier), PAPI_NTV_ENUM_UMASKS) == PAPI_OK;)

#endif
