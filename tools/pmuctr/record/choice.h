/* SPDX-License-Identifier: BSD-3-Clause */
/* The events to sample on: as the file has them, and as the module counts them. */
#ifndef TOOLS_RECORD_CHOICE_H
#define TOOLS_RECORD_CHOICE_H

#include <linux/pmuctr.h>

#include "pmuctr/record/request.h"
#include "pmuctr/samples/holes.h"

/* Its terms are the module's events from @first on, and their ids one more. */
struct chosen_event {
	const char *name;
	int first, term_count;
};

struct choice_of_events {
	struct chosen_event events[PMUCTR_MAX_EVENTS];
	int event_count;
	struct pmuctr_event terms[PMUCTR_MAX_EVENTS];
	uint32_t weights[PMUCTR_MAX_EVENTS]; /* of each term in its event */
	int term_count;
	unsigned int modes; /* of any of them */
};

/* With @by_clock the default is never cycles. Dies of what cannot be sampled. */
void choose_sampled_events(const struct record_request *request, bool by_clock,
			   struct choice_of_events *choice);

static inline bool is_clock(const struct pmuctr_event *term)
{
	return term->flags & PMUCTR_EVENT_CLOCK;
}

#endif
