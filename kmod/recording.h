/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_RECORDING_H
#define PMUCTR_RECORDING_H

#include <linux/poll.h>

#include "context.h"
#include "ring.h"

/* Fills in the results of @options. */
int pmuctr_recording_create(struct pmuctr_session *session,
			    struct pmuctr_recording *options);
/* Once the session's contexts are closed. */
void pmuctr_recording_destroy(struct pmuctr_session *session);

int pmuctr_recording_map(struct file *file, struct vm_area_struct *vma);
__poll_t pmuctr_recording_poll(struct file *file, poll_table *table);

/* NULL until it is whole, and then the same for as long as the session lasts. */
static inline struct pmuctr_recorder *
pmuctr_recorder_of(const struct pmuctr_session *session)
{
	/* Pairs with the release in pmuctr_recording_create(). */
	return smp_load_acquire(&session->recorder);
}

#endif
