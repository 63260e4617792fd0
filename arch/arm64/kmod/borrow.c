// SPDX-License-Identifier: GPL-2.0
/*
 * Borrowing the PMU from the kernel's own driver (drivers/perf/arm_pmu.c), which
 * has no interface for that. During a lease each CPU's mask of used counters is
 * full, so that perf finds none. The driver would still stop and start the PMU,
 * rewrite user access and swallow our overflows; it does all that through three
 * pointers, which we replace.
 */
#include <linux/cpuhotplug.h>

#include "borrow.h"
#include "pmu.h"

#ifdef CAN_BORROW_ARM_PMU

#include "perf.h"

#define EVENT_CYCLES 0x11

/* The driver has one struct arm_pmu for each kind of core. */
struct lender {
	struct arm_pmu *pmu;
	irqreturn_t (*handle_irq)(struct arm_pmu *pmu);
	void (*start)(struct arm_pmu *pmu);
	void (*stop)(struct arm_pmu *pmu);
};

/* Only appended to, by hotplug callbacks. */
static struct lender lenders[PMUCTR_MAX_KINDS];
static unsigned int lender_count;

#define for_each_lender(lender) \
	for (lender = lenders; lender < lenders + lender_count; lender++)

/* These change with hotplug held off. A CPU stays ours while it is offline. */
static DEFINE_PER_CPU(struct arm_pmu *, borrowed);
static bool borrowing;

static DEFINE_PER_CPU(bool, has_irq);
static irq_handler_t our_handler;
static enum cpuhp_state hotplug_state;

/* For the PMU of one of the three hooks, whose entry precedes the hook. */
static const struct lender *lender_of(const struct arm_pmu *pmu)
{
	const struct lender *lender = lenders;

	/* Pairs with the releases in hook(). */
	smp_rmb();
	while (lender->pmu != pmu)
		lender++;
	return lender;
}

/* The driver calls all three with interrupts off. */
static irqreturn_t hooked_handle_irq(struct arm_pmu *pmu)
{
	if (this_cpu_read(borrowed))
		return our_handler(0, NULL);
	return lender_of(pmu)->handle_irq(pmu);
}

static void hooked_start(struct arm_pmu *pmu)
{
	if (!this_cpu_read(borrowed))
		lender_of(pmu)->start(pmu);
}

static void hooked_stop(struct arm_pmu *pmu)
{
	if (!this_cpu_read(borrowed))
		lender_of(pmu)->stop(pmu);
}

static void hook(const struct lender *lender)
{
	/* Each pairs with the barrier in lender_of(). */
	smp_store_release(&lender->pmu->handle_irq, hooked_handle_irq);
	smp_store_release(&lender->pmu->start, hooked_start); /* likewise */
	smp_store_release(&lender->pmu->stop, hooked_stop); /* likewise */
}

static void unhook(const struct lender *lender)
{
	WRITE_ONCE(lender->pmu->handle_irq, lender->handle_irq);
	WRITE_ONCE(lender->pmu->start, lender->start);
	WRITE_ONCE(lender->pmu->stop, lender->stop);
}

static bool is_unchanged(const struct lender *lender)
{
	return lender->pmu->handle_irq == lender->handle_irq &&
	       lender->pmu->start == lender->start &&
	       lender->pmu->stop == lender->stop;
}

static struct arm_pmu *pmu_of_cpu(unsigned int cpu)
{
	const struct lender *lender;

	for_each_lender(lender)
		if (cpumask_test_cpu(cpu, &lender->pmu->supported_cpus))
			return lender->pmu;
	return NULL;
}

/*
 * On @cpu with interrupts off, or while it is offline. The driver's own start
 * would follow the NULL event of each bit, so the hooks cover a full mask.
 */
static bool claim(unsigned int cpu)
{
	struct arm_pmu *pmu = pmu_of_cpu(cpu);
	unsigned long *used;

	if (!pmu || per_cpu(borrowed, cpu))
		return true;
	used = per_cpu_ptr(pmu->hw_events, cpu)->used_mask;
	if (!bitmap_empty(used, ARMPMU_MAX_HWEVENTS))
		return false;
	WRITE_ONCE(per_cpu(borrowed, cpu), pmu);
	barrier();
	bitmap_fill(used, ARMPMU_MAX_HWEVENTS);
	return true;
}

static void unclaim(unsigned int cpu)
{
	struct arm_pmu *pmu = per_cpu(borrowed, cpu);

	if (!pmu)
		return;
	bitmap_zero(per_cpu_ptr(pmu->hw_events, cpu)->used_mask,
		    ARMPMU_MAX_HWEVENTS);
	barrier();
	WRITE_ONCE(per_cpu(borrowed, cpu), NULL);
}

static void claim_here(void *busy)
{
	if (!claim(smp_processor_id()))
		WRITE_ONCE(*(bool *)busy, true);
}

static void unclaim_here(void *unused)
{
	struct arm_pmu *pmu = this_cpu_read(borrowed);

	/* Only its reset sets PMCR_EL0.LP, on which perf's overflows depend. */
	if (pmu)
		pmu->reset(pmu);
	unclaim(smp_processor_id());
}

static void give_back(void)
{
	const struct lender *lender;
	unsigned int cpu;

	on_each_cpu(unclaim_here, NULL, true);
	for_each_possible_cpu(cpu)
		unclaim(cpu);
	for_each_lender(lender)
		unhook(lender);
	borrowing = false;
}

static int borrow(void)
{
	const struct lender *lender;
	bool busy = false;
	unsigned int cpu;

	for_each_lender(lender) {
		if (!is_unchanged(lender)) {
			pr_warn_ratelimited(
				"another module has hooked the kernel's PMU driver: unload it, or " BOOT_WITHOUT_DRIVER);
			return -EBUSY;
		}
		if (pmuctr_perf_follows_a_task(&lender->pmu->pmu))
			return -EBUSY;
	}

	borrowing = true;
	for_each_lender(lender)
		hook(lender);
	on_each_cpu(claim_here, &busy, true);
	for_each_possible_cpu(cpu)
		if (!cpu_online(cpu) && !claim(cpu))
			busy = true;
	if (busy)
		give_back();
	return busy ? -EBUSY : 0;
}

/* Is it a PMUv3's struct arm_pmu, whose fields mean what we take them for? */
static bool looks_as_expected(struct pmu *generic, unsigned int cpu)
{
	struct arm_pmu *pmu = to_arm_pmu(generic);

	if (!generic->name || !(str_has_prefix(generic->name, "armv8_") ||
				str_has_prefix(generic->name, "armv9_")))
		return false;
	return cpumask_test_cpu(cpu, &pmu->supported_cpus) && pmu->handle_irq &&
	       pmu->start && pmu->stop && pmu->reset && pmu->hw_events &&
	       per_cpu_ptr(pmu->hw_events, cpu)->percpu_pmu == pmu;
}

static int add_lender(unsigned int cpu)
{
	struct pmu *generic = pmuctr_perf_pmu(PERF_TYPE_RAW, EVENT_CYCLES, cpu);
	struct arm_pmu *pmu;

	if (IS_ERR(generic))
		return generic == ERR_PTR(-ENOENT) ? 0 : PTR_ERR(generic);
	if (lender_count == ARRAY_SIZE(lenders) ||
	    !looks_as_expected(generic, cpu)) {
		pr_err("cannot borrow CPU %u's PMU from a driver that is not as expected: " BOOT_WITHOUT_DRIVER,
		       cpu);
		return -EBUSY;
	}
	pmu = to_arm_pmu(generic);
	lenders[lender_count++] =
		(struct lender){ pmu, pmu->handle_irq, pmu->start, pmu->stop };
	if (borrowing)
		hook(&lenders[lender_count - 1]);
	return 0;
}

/* Registered before the core's callback, so it runs before that one. */
static int cpu_joins(unsigned int cpu)
{
	int error = pmu_of_cpu(cpu) ? 0 : add_lender(cpu);
	struct arm_pmu *pmu = pmu_of_cpu(cpu);
	bool busy = false;

	if (error || !pmu)
		return error;
	per_cpu(has_irq, cpu) = per_cpu_ptr(pmu->hw_events, cpu)->irq > 0;
	if (borrowing) {
		local_irq_disable();
		claim_here(&busy);
		local_irq_enable();
	}
	return busy ? -EBUSY : 0;
}

bool pmuctr_driver_has_irq_here(void)
{
	return this_cpu_read(has_irq);
}

int pmuctr_borrow_init(irq_handler_t handler)
{
	int state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN,
				      "pmuctr/borrow:online", cpu_joins, NULL);

	if (state < 0)
		return state;
	if (!lender_count) {
		cpuhp_remove_state_nocalls(state);
		return -ENOENT;
	}
	hotplug_state = state;
	our_handler = handler;
	pmuctr_pmu.lease = borrow;
	pmuctr_pmu.release = give_back;
	return 0;
}

void pmuctr_borrow_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
	/* A CPU that read a hook's address may be in it still, even in idle. */
	kick_all_cpus_sync();
}

#endif
