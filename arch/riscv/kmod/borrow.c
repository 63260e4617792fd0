// SPDX-License-Identifier: GPL-2.0
/*
 * Borrowing the PMU from the kernel's own driver (drivers/perf/riscv_pmu_sbi.c),
 * which has no interface for that. It touches a counter only after asking for
 * one, and would swallow our overflows. It does each through a pointer, and
 * during a lease we replace both.
 */
#include <linux/irq.h>
#include <linux/perf/riscv_pmu.h>

#include "borrow.h"
#include "perf.h"
#include "pmu.h"

/* Any raw event, which the driver checks only when it is to run. */
#define SOME_EVENT 1

static struct riscv_pmu *lender;
static struct irqaction *action;
static int (*own_get_index)(struct perf_event *event);
static irq_handler_t own_handler, our_handler;

/* Changes with hotplug held off. A CPU stays ours while it is offline. */
static DEFINE_PER_CPU(bool, borrowed);

bool riscv_perf_is_counting_here(void)
{
	return lender &&
	       !bitmap_empty(this_cpu_ptr(lender->hw_events)->used_hw_ctrs,
			     RISCV_MAX_COUNTERS);
}

/* The kernel calls both hooks with interrupts off. */
static int hooked_get_index(struct perf_event *event)
{
	return this_cpu_read(borrowed) ? -EAGAIN : own_get_index(event);
}

static irqreturn_t hooked_handler(int irq, void *device)
{
	return (this_cpu_read(borrowed) ? our_handler : own_handler)(irq,
								     device);
}

static void claim_here(void *busy)
{
	if (riscv_perf_is_counting_here())
		WRITE_ONCE(*(bool *)busy, true);
	else
		this_cpu_write(borrowed, true);
}

static void give_back(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		WRITE_ONCE(per_cpu(borrowed, cpu), false);
	WRITE_ONCE(lender->ctr_get_idx, own_get_index);
	if (action)
		WRITE_ONCE(action->handler, own_handler);
}

static int borrow(void)
{
	bool busy = false;
	unsigned int cpu;

	if (lender->ctr_get_idx != own_get_index ||
	    (action && action->handler != own_handler)) {
		pr_warn_ratelimited(
			"another module has hooked the kernel's PMU driver: unload it, or " BOOT_WITHOUT_DRIVER);
		return -EBUSY;
	}
	if (pmuctr_perf_follows_a_task(&lender->pmu))
		return -EBUSY;

	WRITE_ONCE(lender->ctr_get_idx, hooked_get_index);
	if (action)
		WRITE_ONCE(action->handler, hooked_handler);
	on_each_cpu(claim_here, &busy, true);
	for_each_possible_cpu(cpu)
		if (!cpu_online(cpu))
			per_cpu(borrowed, cpu) = true;
	if (busy)
		give_back();
	return busy ? -EBUSY : 0;
}

/* Do the driver's structures mean what we take them for? */
static bool looks_as_expected(struct riscv_pmu *pmu, unsigned int irq)
{
	if (strcmp(pmu->pmu.name, "cpu") || !pmu->ctr_get_idx ||
	    !pmu->ctr_start || !pmu->hw_events)
		return false;
	if (!irq)
		return true;
	action = irq_data_to_desc(irq_get_irq_data(irq))->action;
	return action && !action->next &&
	       action->percpu_dev_id == pmu->hw_events;
}

int riscv_borrow_init(unsigned int irq, irq_handler_t handler)
{
	struct pmu *generic = pmuctr_perf_pmu(PERF_TYPE_RAW, SOME_EVENT,
					      raw_smp_processor_id());

	if (IS_ERR(generic))
		return PTR_ERR(generic);
	if (!looks_as_expected(to_riscv_pmu(generic), irq)) {
		pr_err("cannot borrow the PMU from a driver that is not as expected: " BOOT_WITHOUT_DRIVER);
		return -EBUSY;
	}
	lender = to_riscv_pmu(generic);
	own_get_index = lender->ctr_get_idx;
	own_handler = action ? action->handler : NULL;
	our_handler = handler;
	pmuctr_pmu.lease = borrow;
	pmuctr_pmu.release = give_back;
	return 0;
}

void riscv_borrow_exit(void)
{
	/* A CPU that read a hook's address may be in it still. */
	kick_all_cpus_sync();
}
