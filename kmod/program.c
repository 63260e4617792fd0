// SPDX-License-Identifier: GPL-2.0
/* The one gate between a user's events and the hardware's registers. */
#include <linux/mm.h>
#include <linux/nospec.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "access.h"
#include "cpu.h"
#include "program.h"
#include "trial.h"
#include "turns.h"

#define CONFIG_FLAGS                                             \
	(PMUCTR_CONFIG_USER_READ | PMUCTR_CONFIG_ON_EXEC |       \
	 PMUCTR_CONFIG_GIVE_WAY | PMUCTR_CONFIG_SAME_RIGHTS |    \
	 PMUCTR_CONFIG_RECORD | PMUCTR_CONFIG_KERNEL_ADDRESSES | \
	 PMUCTR_CONFIG_TRACE)
#define MODE_FLAGS (PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL)
#define RARE_FLAGS (PMUCTR_EVENT_CLOCK | PMUCTR_EVENT_SECOND)
#define PERIOD_LIMIT BIT_ULL(62)

static bool well_formed(const struct pmuctr_event *event, unsigned int kinds)
{
	if (event->select || event->period >= PERIOD_LIMIT)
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

/* A kind that is all offline gets the benefit of the doubt. */
static noinline int check_fit(const struct pmuctr_event *event)
{
	unsigned int kind;
	u64 counters;

	for (kind = 0; event->kinds >> kind; kind++) {
		int error;

		if (!(event->kinds & BIT(kind)))
			continue;
		error = pmuctr_pmu.fit(kind, event->code, &counters);
		if (error == -EBUSY)
			return error;
		if (!error && !(counters & BIT_ULL(event->counter)))
			return -ENODATA;
	}
	return 0;
}

/* @used holds the counters that earlier events took, for each kind. */
static __always_inline int add_event(struct pmuctr_program *program,
				     const struct pmuctr_event *event,
				     u64 *used, unsigned int kinds)
{
	struct pmuctr_setting *setting =
		&program->settings[program->event_count];
	unsigned int i;
	u64 counters;
	int error;

	if (!well_formed(event, kinds))
		return -EINVAL;
	setting->hw.second = 0;
	setting->hw.counter = event->counter;
	setting->hw.pair = event->flags & PMUCTR_EVENT_PAIR;
	setting->period = event->period;
	setting->kinds = event->kinds;
	setting->unblocked_kinds = event->kinds;
	counters = pmuctr_counters_of(&setting->hw);

	for (i = 0; i < kinds; i++) {
		const struct pmuctr_kind *kind = &pmuctr_kinds[i];
		bool absent = counters & ~kind->counters;

		if (absent)
			program->readable = false;
		if (!(event->kinds & BIT(i)))
			continue;
		if (absent || counters & used[i] ||
		    event->code & ~kind->code_mask)
			return -EINVAL;
		used[i] |= counters;
	}
	if (unlikely(pmuctr_pmu.fit) && event->counter < PMUCTR_FIXED) {
		error = check_fit(event);
		if (error)
			return error;
	}

	program->event_count++;
	program->counters |= counters;
	program->whole_kinds &= event->kinds;
	if (event->flags & PMUCTR_EVENT_KERNEL)
		program->kernel = true;
	error = pmuctr_pmu.encode(event, &setting->hw);
	if (!error && pmuctr_pmu.trial_control &&
	    pmuctr_needs_trial(&setting->hw))
		program->untried = true;
	return error;
}

static noinline int add_clock(struct pmuctr_program *program,
			      const struct pmuctr_event *event)
{
	struct pmuctr_setting *setting =
		&program->settings[program->event_count];

	if (event->code || event->counter || event->kinds || event->select ||
	    !event->period || event->period >= PERIOD_LIMIT ||
	    event->flags & ~(MODE_FLAGS | PMUCTR_EVENT_CLOCK) ||
	    !(event->flags & MODE_FLAGS))
		return -EINVAL;
	*setting = (struct pmuctr_setting){ .index = setting->index,
					    .period = event->period };
	program->event_count++;
	program->clocks = true;
	if (event->flags & PMUCTR_EVENT_KERNEL)
		program->kernel = true;
	return 0;
}

/* Whether an earlier event of its group needs another value in the register. */
static bool is_contested(const struct pmuctr_setting *setting)
{
	const struct pmuctr_setting *other;

	for (other = setting - setting->index; other != setting; other++)
		if (other->hw.second == setting->hw.second &&
		    other->kinds & setting->kinds &&
		    other->second_value != setting->second_value)
			return true;
	return false;
}

/* The register's number comes from the back end's table, never from the user. */
static noinline int add_with_second(struct pmuctr_program *program,
				    const struct pmuctr_event *event, u64 *used,
				    unsigned int kinds)
{
	struct pmuctr_setting *setting =
		&program->settings[program->event_count];
	struct pmuctr_event plain = *event;
	unsigned int kind;
	int error;
	u64 left;

	if (!pmuctr_pmu.find_second || event->counter >= PMUCTR_FIXED)
		return -EINVAL;
	plain.code = event->select;
	plain.select = 0;
	plain.flags &= ~PMUCTR_EVENT_SECOND;
	error = add_event(program, &plain, used, kinds);
	if (error)
		return error;
	for_each_counter(kind, left, event->kinds) {
		int number = pmuctr_pmu.find_second(&pmuctr_kinds[kind],
						    plain.code, event->code);

		if (number < 0)
			return number;
		setting->hw.second |= BIT(number);
	}
	setting->second_value = event->code;
	program->counters |= pmuctr_counters_of(&setting->hw);
	return is_power_of_2(setting->hw.second) && !is_contested(setting) ?
		       0 :
		       -EINVAL;
}

/* For the event that was added last, which has a period. */
static void note_modes(struct pmuctr_program *program, u16 flags)
{
	struct pmuctr_setting *setting =
		&program->settings[program->event_count - 1];

	setting->in_user = flags & PMUCTR_EVENT_USER;
	setting->in_kernel = flags & PMUCTR_EVENT_KERNEL;
	setting->shows_kernel = setting->in_kernel &&
				program->flags &
					PMUCTR_CONFIG_KERNEL_ADDRESSES &&
				pmuctr_privileges() & PMUCTR_INFO_CPU;
}

static bool signal_fits(const struct pmuctr_config *config, bool periods)
{
	u32 signal = config->signal;

	if (!periods || config->flags & PMUCTR_CONFIG_RECORD)
		return !signal;
	return signal && valid_signal(signal) && !sig_kernel_only(signal);
}

/* Adds the configuration's next @count events, which share the counters. */
static int add_group(struct pmuctr_program *program,
		     const struct pmuctr_config *config, unsigned int count)
{
	struct pmuctr_event __user *events = u64_to_user_ptr(config->events);
	unsigned int kinds = pmuctr_kind_count();
	u64 used[PMUCTR_MAX_KINDS] = {};
	bool periods = false;
	unsigned int i;

	if (count > PMUCTR_MAX_EVENTS ||
	    count > config->event_count - program->event_count)
		return -EINVAL;
	for (i = 0; i < count; i++) {
		struct pmuctr_event event;
		int error;

		if (copy_from_user(&event, &events[program->event_count],
				   sizeof(event)))
			return -EFAULT;
		program->settings[program->event_count].index = i;
		if (likely(!(event.flags & RARE_FLAGS)))
			error = add_event(program, &event, used, kinds);
		else if (event.flags & PMUCTR_EVENT_CLOCK)
			error = add_clock(program, &event);
		else
			error = add_with_second(program, &event, used, kinds);
		if (error)
			return error;
		if (event.period) {
			note_modes(program, event.flags);
			periods = true;
		}
	}
	if (periods && pmuctr_pmu.periods_hide_page)
		program->readable = false;
	return signal_fits(config, periods) ? 0 : -EINVAL;
}

static bool is_sound(const struct pmuctr_rota *rota)
{
	return rota->group_count && rota->group_count <= PMUCTR_MAX_GROUPS &&
	       rota->turn_count && rota->turn_count <= PMUCTR_MAX_TURNS &&
	       rota->shortest_ns >= PMUCTR_SHORTEST_TURN_NS &&
	       rota->longest_ns >= rota->shortest_ns && rota->run_divisor &&
	       rota->interval_divisor && !rota->reserved;
}

static int allocate_schedule(struct pmuctr_program *program,
			     const struct pmuctr_rota *rota,
			     unsigned int event_count,
			     struct pmuctr_account *account)
{
	unsigned int length = rota->group_count + event_count;
	struct pmuctr_schedule *schedule;
	size_t size = sizeof(*schedule) + 2 * length * sizeof(u64) +
		      event_count * sizeof(*schedule->settings) +
		      rota->turn_count * sizeof(*schedule->turns);
	unsigned int charge = DIV_ROUND_UP(size, SZ_4K);

	if (!pmuctr_account_charge(account, charge))
		return -EUSERS;
	schedule = kvzalloc(size, GFP_KERNEL_ACCOUNT);
	if (!schedule) {
		pmuctr_account_refund(account, charge);
		return -ENOMEM;
	}
	schedule->rota = *rota;
	schedule->charge = charge;
	schedule->length = length;
	raw_spin_lock_init(&schedule->lock);
	schedule->ledger = (u64 *)(schedule + 1);
	schedule->settings = (void *)(schedule->ledger + 2 * length);
	schedule->turns = (void *)(schedule->settings + event_count);
	program->schedule = schedule;
	program->settings = schedule->settings;
	if (length > PMUCTR_PAGE_LEDGER)
		program->readable = false;
	return 0;
}

void pmuctr_schedule_free(struct pmuctr_schedule *schedule,
			  struct pmuctr_account *account)
{
	if (!schedule)
		return;
	pmuctr_account_refund(account, schedule->charge);
	kvfree(schedule);
}

static int add_turns(struct pmuctr_schedule *schedule)
{
	const struct pmuctr_rota *rota = &schedule->rota;
	unsigned int i;

	if (copy_from_user(schedule->turns, u64_to_user_ptr(rota->turns),
			   rota->turn_count * sizeof(*schedule->turns)))
		return -EFAULT;
	for (i = 0; i < rota->turn_count; i++)
		if (schedule->turns[i].group >= rota->group_count ||
		    !schedule->turns[i].weight)
			return -EINVAL;
	return 0;
}

static noinline int add_rota(struct pmuctr_program *program,
			     const struct pmuctr_config *config,
			     struct pmuctr_account *account)
{
	struct pmuctr_rota rota;
	unsigned int group;
	int error;

	if (copy_from_user(&rota, u64_to_user_ptr(config->rota), sizeof(rota)))
		return -EFAULT;
	if (!is_sound(&rota) || config->signal ||
	    config->flags & PMUCTR_CONFIG_RECORD ||
	    config->event_count > PMUCTR_MAX_GROUPED_EVENTS)
		return -EINVAL;
	error = allocate_schedule(program, &rota, config->event_count, account);
	if (error)
		return error;

	for (group = 0; group < rota.group_count; group++) {
		u8 size;

		if (get_user(size,
			     (u8 __user *)u64_to_user_ptr(rota.sizes) + group))
			return -EFAULT;
		error = add_group(program, config, size);
		if (error)
			return error;
		program->schedule->first[group + 1] = program->event_count;
	}
	if (program->event_count != config->event_count)
		return -EINVAL;
	return add_turns(program->schedule);
}

static bool is_caught_by(u32 signal, u64 handler)
{
	if (!signal || !valid_signal(signal))
		return false;
	signal = array_index_nospec(signal - 1, _NSIG);
	/* Only the thread itself replaces its table, in exec and exit. */
	return !sigismember(&current->blocked, signal + 1) &&
	       (unsigned long)READ_ONCE(rcu_dereference_raw(current->sighand)
						->action[signal]
						.sa.sa_handler) == handler;
}

int pmuctr_program_build(struct pmuctr_program *program,
			 const struct pmuctr_config *config,
			 struct pmuctr_account *account)
{
	program->flags = config->flags;
	program->counters = 0;
	program->event_count = 0;
	program->signal = config->signal;
	program->whole_kinds = U8_MAX;
	program->kernel = false;
	program->clocks = false;
	program->readable = config->flags & PMUCTR_CONFIG_USER_READ;
	program->untried = false;
	program->schedule = NULL;
	program->settings = program->own_settings;

	if (config->flags & ~CONFIG_FLAGS || config->reserved ||
	    (config->flags & PMUCTR_CONFIG_GIVE_WAY &&
	     (!(config->rota || config->flags & PMUCTR_CONFIG_RECORD) ||
	      program->readable)))
		return -EINVAL;
	if (config->handler && !is_caught_by(config->signal, config->handler))
		return -ENOMSG;
	if (config->rota)
		return add_rota(program, config, account);
	return add_group(program, config, config->event_count);
}

int pmuctr_program_of_kernel(struct pmuctr_program *program,
			     const struct pmuctr_event *events,
			     unsigned int count)
{
	unsigned int i, kinds = pmuctr_kind_count();
	u64 used[PMUCTR_MAX_KINDS] = {};
	int error = 0;

	program->settings = program->own_settings;
	for (i = 0; i < count && !error; i++) {
		program->settings[i].index = i;
		if (events[i].period)
			error = -EINVAL;
		else if (events[i].flags & PMUCTR_EVENT_SECOND)
			error = add_with_second(program, &events[i], used,
						kinds);
		else
			error = add_event(program, &events[i], used, kinds);
	}
	return error;
}
