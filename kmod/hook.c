// SPDX-License-Identifier: GPL-2.0
/* Lists of probes. */
#include <linux/string.h>

#include "hook.h"
#include "pmu.h"

struct search {
	struct pmuctr_hook *hooks;
	unsigned int count;
};

static void match(struct tracepoint *tracepoint, void *argument)
{
	const struct search *search = argument;
	unsigned int i;

	for (i = 0; i < search->count; i++)
		if (search->hooks[i].probe &&
		    !strcmp(tracepoint->name, search->hooks[i].name))
			search->hooks[i].tracepoint = tracepoint;
}

void pmuctr_hooks_find(struct pmuctr_hook *hooks, unsigned int count)
{
	struct search search = { hooks, count };

	for_each_kernel_tracepoint(match, &search);
}

int pmuctr_hooks_require(struct pmuctr_hook *hooks, unsigned int count)
{
	unsigned int i;

	pmuctr_hooks_find(hooks, count);
	for (i = 0; i < count; i++) {
		if (hooks[i].probe && !hooks[i].tracepoint) {
			pr_err("this kernel lacks the tracepoint %s\n",
			       hooks[i].name);
			return -ENODEV;
		}
	}
	return 0;
}

void pmuctr_hooks_off(struct pmuctr_hook *hooks, unsigned int count)
{
	while (count--)
		if (hooks[count].tracepoint)
			pmuctr_hook_off(&hooks[count]);
}

int pmuctr_hooks_on(struct pmuctr_hook *hooks, unsigned int count)
{
	unsigned int i;

	for (i = 0; i < count; i++) {
		int error = hooks[i].tracepoint ? pmuctr_hook_on(&hooks[i]) : 0;

		if (error) {
			pmuctr_hooks_off(hooks, i);
			return error;
		}
	}
	return 0;
}
