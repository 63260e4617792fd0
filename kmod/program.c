// SPDX-License-Identifier: GPL-2.0
/* The one gate between a user's events and the hardware's registers. */
#include <linux/signal.h>
#include <linux/uaccess.h>

#include "cpu.h"
#include "program.h"

#define CONFIG_FLAGS (PMUCTR_CONFIG_USER_READ | PMUCTR_CONFIG_ON_EXEC)
#define MODE_FLAGS (PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL)
#define PERIOD_LIMIT BIT_ULL(62)

static bool well_formed(const struct pmuctr_event *event, unsigned int kinds)
{
	if (event->reserved || event->period >= PERIOD_LIMIT)
		return false;
	if (event->flags & ~(MODE_FLAGS | PMUCTR_EVENT_PAIR) ||
	    !(event->flags & MODE_FLAGS))
		return false;
	if (!event->kinds || event->kinds >> kinds)
		return false;
	if (event->flags & PMUCTR_EVENT_PAIR &&
	    (!pmuctr_pmu.pairs || event->counter % 2))
		return false;
	return event->counter < PMUCTR_FIXED ||
	       (event->counter < PMUCTR_MAX_COUNTERS && !event->code);
}

/* @used holds the counters that earlier events took, for each kind. */
static int add_event(struct pmuctr_program *program,
		     const struct pmuctr_event *event, u64 *used,
		     unsigned int kinds)
{
	struct pmuctr_setting *setting = &program->events[program->event_count];
	unsigned int i;
	u64 counters;

	if (!well_formed(event, kinds))
		return -EINVAL;
	setting->hw.counter = event->counter;
	setting->hw.pair = event->flags & PMUCTR_EVENT_PAIR;
	setting->period = event->period;
	setting->kinds = event->kinds;
	setting->index = program->event_count;
	counters = pmuctr_counters_of(&setting->hw);

	for (i = 0; i < kinds; i++) {
		const struct pmuctr_kind *kind = &pmuctr_kinds[i];
		bool absent = counters & ~kind->counters;

		if (absent)
			program->everywhere = false;
		if (!(event->kinds & BIT(i)))
			continue;
		if (absent || counters & used[i] ||
		    event->code & ~kind->code_mask)
			return -EINVAL;
		used[i] |= counters;
	}

	program->event_count++;
	program->counters |= counters;
	program->whole_kinds &= event->kinds;
	if (event->flags & PMUCTR_EVENT_KERNEL)
		program->kernel = true;
	return pmuctr_pmu.encode(event, &setting->hw);
}

static bool signal_fits(u32 signal, bool periods)
{
	if (!periods)
		return !signal;
	return signal && valid_signal(signal) && !sig_kernel_only(signal);
}

int pmuctr_program_build(struct pmuctr_program *program,
			 const struct pmuctr_config *config)
{
	struct pmuctr_event __user *events = u64_to_user_ptr(config->events);
	unsigned int kinds = pmuctr_kind_count();
	u64 used[PMUCTR_MAX_KINDS] = {};
	bool periods = false;
	unsigned int i;

	if (config->flags & ~CONFIG_FLAGS ||
	    config->event_count > PMUCTR_MAX_EVENTS ||
	    (config->spare && config->spare & ~pmuctr_all_counters()))
		return -EINVAL;

	program->counters = config->spare;
	program->event_count = 0;
	program->signal = config->signal;
	program->whole_kinds = U8_MAX;
	program->kernel = false;
	program->on_exec = config->flags & PMUCTR_CONFIG_ON_EXEC;
	program->user_read = config->flags & PMUCTR_CONFIG_USER_READ;
	program->everywhere = true;

	for (i = 0; i < config->event_count; i++) {
		struct pmuctr_event event;
		int error;

		if (copy_from_user(&event, &events[i], sizeof(event)))
			return -EFAULT;
		error = add_event(program, &event, used, kinds);
		if (error)
			return error;
		if (event.period)
			periods = true;
	}
	return signal_fits(config->signal, periods) ? 0 : -EINVAL;
}
