/* SPDX-License-Identifier: BSD-3-Clause */
/* From the list of a -e, in perf's syntax, to names that the library knows. */
#ifndef TOOLS_STAT_SPELLING_H
#define TOOLS_STAT_SPELLING_H

#include <stdbool.h>

#include "pmuctr/stat/cores.h"

/* Where an event's value comes from. */
enum origin {
	FROM_SET,
	FROM_NOWHERE, /* it is not supported */
	FROM_CORE_TIME, /* the time run on one kind of core */
	FROM_ELAPSED,
	FROM_USER_TIME,
	FROM_SYSTEM_TIME
};

struct spelling {
	const char *label; /* as perf prints it */
	bool named; /* the label is that of a name= term */
	const char *group_modifiers; /* which perf leaves out of that; or "" */
	int group; /* the same for the events in one pair of braces; else 0 */
	enum origin origin;
	const char *reason; /* for FROM_NOWHERE */
	const char *name; /* the library's, without the next two */
	bool ambient; /* it is another component's, which has no modes */
	const struct core *core; /* NULL for all */
	unsigned int modes; /* 0 if it names none */
};

/* Returns how many events @list has. Dies of a mistake in it. */
int parse_event_list(const char *list, struct spelling **spellings);

/* From pmu_terms.c: fills @spelling from the parts of "@pmu/@terms/". */
void parse_pmu_terms(const char *pmu, char *terms, struct spelling *spelling);

/* From aliases.c: fills it from a name alone; false if nobody knows that. */
bool look_up_name(const char *name, struct spelling *spelling);

/* From aliases.c: the same for the event in perf's power/@name/. */
bool look_up_energy(const char *name, struct spelling *spelling);

/* From aliases.c: says why not, with the nearest names. */
_Noreturn void die_of_name(const char *name);

static inline void mark_lacking(struct spelling *spelling, const char *reason)
{
	spelling->origin = FROM_NOWHERE;
	spelling->reason = spelling->reason ?: reason;
}

#endif
