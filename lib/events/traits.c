// SPDX-License-Identifier: BSD-3-Clause
/* What pmuctr.h tells of an event, beyond PAPI_get_event_info(). */
#include <pmuctr.h>

#include "events/formula.h"
#include "events/machine.h"

int pmuctr_kinds_without(int code)
{
	const struct pc_event *event;
	int error = pc_event_resolve(code, &event);

	if (error)
		return error;
	return event->term_count ? (int)(pc_machine.kinds & ~event->kinds) : 0;
}

static unsigned int flags_by_default(const struct pc_term *term)
{
	return term->flags | (term->flags & PC_MODES ? 0 : PMUCTR_EVENT_USER);
}

/* Which counters a term may take makes no difference to its count. */
static bool terms_alike(const struct pc_term *a, const struct pc_term *b,
			unsigned int any_modes)
{
	return a->code == b->code && a->select == b->select &&
	       a->kinds == b->kinds &&
	       !((flags_by_default(a) ^ flags_by_default(b)) & ~any_modes);
}

bool pc_events_alike(const struct pc_event *first,
		     const struct pc_event *second, unsigned int any_modes)
{
	const struct pc_step *a = first->formula, *b = second->formula;

	if (first->component || second->component)
		return first == second;
	for (; a->operation && a->operation == b->operation; a++, b++) {
		if (a->operation == PC_STEP_TERM &&
		    !terms_alike(&first->terms[a->index],
				 &second->terms[b->index], any_modes))
			return false;
		if (a->operation == PC_STEP_SOFTWARE && a->index != b->index)
			return false;
		if (a->operation == PC_STEP_CONSTANT &&
		    a->constant != b->constant)
			return false;
	}
	return a->operation == b->operation;
}

int pmuctr_events_alike(int first, int second)
{
	const struct pc_event *a, *b;
	int error = pc_event_resolve(first, &a);

	if (!error)
		error = pc_event_resolve(second, &b);
	return error ? error : pc_events_alike(a, b, 0);
}
