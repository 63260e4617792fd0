/* SPDX-License-Identifier: GPL-2.0 */
/* A probe on a tracepoint that is not exported, and so is found by its name. */
#ifndef PMUCTR_HOOK_H
#define PMUCTR_HOOK_H

#include <linux/tracepoint.h>

struct pmuctr_hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
};

static inline int pmuctr_hook_on(struct pmuctr_hook *hook)
{
	return tracepoint_probe_register(hook->tracepoint, hook->probe, NULL);
}

static inline void pmuctr_hook_off(struct pmuctr_hook *hook)
{
	tracepoint_probe_unregister(hook->tracepoint, hook->probe, NULL);
}

/* A hook whose tracepoint the kernel lacks is passed over. */
void pmuctr_hooks_find(struct pmuctr_hook *hooks, unsigned int count);
/* Or it is an error, which is logged. */
int pmuctr_hooks_require(struct pmuctr_hook *hooks, unsigned int count);
int pmuctr_hooks_on(struct pmuctr_hook *hooks, unsigned int count);
void pmuctr_hooks_off(struct pmuctr_hook *hooks, unsigned int count);

#endif
