// SPDX-License-Identifier: GPL-2.0
/*
 * The meters of <linux/pmuctr_energy.h>. Nothing here runs before the first
 * request, and nothing reads a register of its own accord without a hold.
 *
 * Each copy of a register has a keeper: one of the online CPUs that share it,
 * which keeps the value that was last read.
 */
#include <linux/cpu.h>
#include <linux/slab.h>
#include <linux/suspend.h>

#include "compat/x86.h"
#include "energy.h"
#include "rapl.h"
#include "work.h"

#define MAX_HOLDS (1U << 20)

/* No register is taken to count more than 2^10 W. It is polled for 2^12 W. */
#define MOST_WATTS_LOG2 10
#define POLLS_PER_WRAP 4
#define LONGEST_POLL_MS (60 * MSEC_PER_SEC)

struct meter {
	struct list_head link;
	struct rapl_register reg;
	enum pmuctr_energy_domain domain;
	u32 package;
	atomic64_t total, gaps;
	ktime_t folded;
	unsigned int deserted; /* its dies that have lost their last CPU */
	cpumask_t keepers;
};

/* One read of one register. */
struct fold {
	struct meter *meter;
	unsigned int keeper; /* unless each core has its own register */
	bool counts; /* if not, it only finds where the register stands */
};

static DEFINE_PER_CPU(u32[PMUCTR_ENERGY_DOMAINS], last_read);

/* The order of the locks is this one, that of hotplug, and the next. */
static DEFINE_MUTEX(setup_lock);
static int hotplug_state; /* 0 until the first request */

static DEFINE_MUTEX(energy_lock);
static LIST_HEAD(meters);
static unsigned int holders; /* descriptors */
static bool asleep;

static void poll_meters(struct work_struct *work);
static DECLARE_DELAYED_WORK(poller, poll_meters);

static void fold_here(void *argument)
{
	const struct fold *fold = argument;
	struct meter *meter = fold->meter;
	unsigned int keeper = meter->reg.scope == RAPL_CORE ?
				      smp_processor_id() :
				      fold->keeper;
	u32 *last = &per_cpu(last_read, keeper)[meter->domain];
	u64 value;

	if (rdmsrq_safe(meter->reg.address, &value)) {
		atomic64_inc(&meter->gaps);
		return;
	}
	if (fold->counts)
		atomic64_add((u32)value - *last, &meter->total);
	*last = value;
}

static u64 shortest_wrap_ms(const struct meter *meter)
{
	return (u64)MSEC_PER_SEC << (32 - meter->reg.shift) >> MOST_WATTS_LOG2;
}

/* With the lock of hotplug. The caller reads what it can without an IPI. */
static void fold_meter(struct meter *meter, bool counts)
{
	struct fold fold = { .meter = meter, .counts = counts };
	ktime_t now = ktime_get();

	if (meter->reg.scope == RAPL_CORE) {
		on_each_cpu_mask(&meter->keepers, fold_here, &fold, true);
	} else {
		for_each_cpu(fold.keeper, &meter->keepers)
			smp_call_function_any(rapl_sharers(meter->reg.scope,
							   fold.keeper),
					      fold_here, &fold, true);
	}
	if (!counts || meter->deserted ||
	    ktime_ms_delta(now, meter->folded) > shortest_wrap_ms(meter))
		atomic64_inc(&meter->gaps);
	meter->folded = now;
}

/* Also sets the next poll. */
static void fold_all(bool counts)
{
	u64 period = LONGEST_POLL_MS;
	struct meter *meter;

	list_for_each_entry(meter, &meters, link) {
		fold_meter(meter, counts);
		period = min(period, shortest_wrap_ms(meter) / POLLS_PER_WRAP);
	}
	mod_delayed_work(pmuctr_workqueue, &poller,
			 msecs_to_jiffies(period) ?: 1);
}

static void lock_meters(void)
{
	cpus_read_lock();
	mutex_lock(&energy_lock);
}

static void unlock_meters(void)
{
	mutex_unlock(&energy_lock);
	cpus_read_unlock();
}

static bool is_counting(void)
{
	return holders && !asleep;
}

static void poll_meters(struct work_struct *work)
{
	lock_meters();
	if (is_counting())
		fold_all(true);
	unlock_meters();
}

/* The registers start afresh after a suspend or a hibernation. */
static int sleep_notify(struct notifier_block *block, unsigned long action,
			void *unused)
{
	lock_meters();
	if (is_counting())
		fold_all(true);
	asleep = action == PM_SUSPEND_PREPARE ||
		 action == PM_HIBERNATION_PREPARE ||
		 action == PM_RESTORE_PREPARE;
	if (is_counting())
		fold_all(false);
	unlock_meters();
	return NOTIFY_DONE;
}

static struct notifier_block sleep_notifier = { .notifier_call = sleep_notify };

/* The meter of this CPU's package, made if it has the register; or NULL. */
static struct meter *meter_here(enum pmuctr_energy_domain domain,
				unsigned int cpu)
{
	u32 package = topology_physical_package_id(cpu);
	struct rapl_register reg;
	struct meter *meter;

	list_for_each_entry(meter, &meters, link) {
		if (meter->domain != domain)
			continue;
		if (meter->package == package)
			return meter;
		if (domain == PMUCTR_ENERGY_PLATFORM)
			return NULL;
	}
	if (!rapl_probe(domain, &reg))
		return NULL;
	meter = kzalloc(sizeof(*meter), GFP_KERNEL);
	if (!meter)
		return ERR_PTR(-ENOMEM);
	meter->reg = reg;
	meter->domain = domain;
	meter->package = package;
	meter->folded = ktime_get();
	list_add_tail(&meter->link, &meters);
	return meter;
}

static void join(struct meter *meter, unsigned int cpu)
{
	struct fold fold = { meter, cpu, false };

	if (cpumask_intersects(&meter->keepers,
			       rapl_sharers(meter->reg.scope, cpu)))
		return;
	cpumask_set_cpu(cpu, &meter->keepers);
	fold_here(&fold);
	if (meter->deserted) {
		meter->deserted--;
		atomic64_inc(&meter->gaps);
	}
}

/* The callbacks of hotplug run on their CPU. */
static int cpu_joins(unsigned int cpu)
{
	struct meter *meter = NULL;
	int domain;

	mutex_lock(&energy_lock);
	for (domain = 0; domain < PMUCTR_ENERGY_DOMAINS && !IS_ERR(meter);
	     domain++)
		meter = meter_here(domain, cpu);
	if (!IS_ERR(meter)) {
		struct meter *each;

		list_for_each_entry(each, &meters, link)
			if (each->package == topology_physical_package_id(cpu))
				join(each, cpu);
	}
	mutex_unlock(&energy_lock);
	return PTR_ERR_OR_ZERO(meter);
}

static void leave(struct meter *meter, unsigned int cpu)
{
	struct fold fold = { meter, cpu, is_counting() };
	unsigned int heir =
		cpumask_any_but(rapl_sharers(meter->reg.scope, cpu), cpu);

	fold_here(&fold);
	cpumask_clear_cpu(cpu, &meter->keepers);
	if (heir < nr_cpu_ids) {
		per_cpu(last_read, heir)[meter->domain] =
			per_cpu(last_read, cpu)[meter->domain];
		cpumask_set_cpu(heir, &meter->keepers);
	} else if (meter->reg.scope != RAPL_CORE) {
		/* A core that is offline is off, but its package is not. */
		meter->deserted++;
	}
}

static int cpu_leaves(unsigned int cpu)
{
	struct meter *meter;

	mutex_lock(&energy_lock);
	list_for_each_entry(meter, &meters, link)
		if (cpumask_test_cpu(cpu, &meter->keepers))
			leave(meter, cpu);
	mutex_unlock(&energy_lock);
	return 0;
}

static void free_meters(void)
{
	struct meter *meter, *next;

	list_for_each_entry_safe(meter, next, &meters, link)
		kfree(meter);
	INIT_LIST_HEAD(&meters);
}

static int set_up(void)
{
	int state;

	if (mutex_lock_killable(&setup_lock))
		return -EINTR;
	state = hotplug_state ?:
				cpuhp_setup_state(CPUHP_AP_ONLINE_DYN,
						  KBUILD_MODNAME "/energy", cpu_joins,
						  cpu_leaves);
	if (state < 0) {
		free_meters();
	} else if (!hotplug_state) {
		register_pm_notifier(&sleep_notifier);
		hotplug_state = state;
	}
	mutex_unlock(&setup_lock);
	return min(state, 0);
}

static int tell(struct pmuctr_energy *request)
{
	unsigned int before = request->meter;
	struct meter *meter;

	list_for_each_entry(meter, &meters, link) {
		if (before--)
			continue;
		request->package = meter->package;
		request->domain = meter->domain;
		request->shift = meter->reg.shift;
		request->units = meter->reg.units;
		request->limits = meter->reg.limits;
		if (request->action != PMUCTR_ENERGY_READ)
			return 0;
		if (asleep)
			atomic64_inc(&meter->gaps);
		else
			fold_meter(meter, true);
		request->total = atomic64_read(&meter->total);
		request->gaps = atomic64_read(&meter->gaps);
		return 0;
	}
	return -ENOENT;
}

static void release(unsigned int *holds, unsigned int count)
{
	*holds -= count;
	if (!*holds && !--holders)
		cancel_delayed_work(&poller);
}

static int act(unsigned int *holds, struct pmuctr_energy *request)
{
	if (request->action == PMUCTR_ENERGY_DESCRIBE)
		return tell(request);
	if (request->action == PMUCTR_ENERGY_HOLD) {
		if (*holds == MAX_HOLDS)
			return -EMFILE;
		if (!(*holds)++ && !holders++)
			fold_all(false);
		return 0;
	}
	if (!*holds)
		return -EINVAL;
	if (request->action == PMUCTR_ENERGY_READ)
		return tell(request);
	release(holds, 1);
	return 0;
}

int pmuctr_energy_serve(unsigned int *holds, struct pmuctr_energy *request)
{
	int error = 0;

	if (request->action != PMUCTR_ENERGY_RELEASE)
		error = perfmon_capable() ? set_up() : -EACCES;
	else if (!READ_ONCE(*holds))
		error = -EINVAL;
	if (error)
		return error;
	lock_meters();
	error = list_empty(&meters) ? -ENODEV : act(holds, request);
	unlock_meters();
	return error;
}

void pmuctr_energy_release_all(unsigned int *holds)
{
	if (!*holds)
		return;
	mutex_lock(&energy_lock);
	release(holds, *holds);
	mutex_unlock(&energy_lock);
}

void pmuctr_energy_exit(void)
{
	if (!hotplug_state)
		return;
	unregister_pm_notifier(&sleep_notifier);
	cpuhp_remove_state_nocalls(hotplug_state);
	cancel_delayed_work_sync(&poller);
	free_meters();
}
