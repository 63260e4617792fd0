/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that passes between the core and a back end.
 *
 * The core treats every counter as 32 bits wide and signed. It starts one
 * below zero, and the hardware interrupts when it reaches zero. That leaves
 * 2^31 events of room for a late interrupt on any hardware, and is all that
 * Intel's legacy counter registers accept.
 */
#ifndef PMUCTR_PMU_H
#define PMUCTR_PMU_H

#include <linux/bitops.h>
#include <linux/limits.h>
#include <linux/pmuctr.h>

#include "compat/config.h"

#undef pr_fmt
#define pr_fmt(format) "pmuctr: " format

struct mm_struct;
struct pt_regs;
struct task_struct;

#define PMUCTR_MAX_INTERVAL S32_MAX
/* Where an event without a period starts. */
#define PMUCTR_REST (-PMUCTR_MAX_INTERVAL)

#define PMUCTR_GENERAL_MASK (BIT_ULL(PMUCTR_FIXED) - 1)

#define for_each_counter(counter, left, counters)                        \
	for (left = (counters); left && (counter = __ffs64(left), true); \
	     left &= left - 1)

/* An event as the hardware wants it. */
struct pmuctr_hw_event {
	u64 control;
	u32 enable; /* its bit, where one register starts every counter */
	u16 min_interval;
	u8 counter;
	bool pair;
};

struct pmuctr_dump {
	unsigned int count;
	struct pmuctr_register registers[PMUCTR_MAX_REGISTERS];
};

/*
 * What runs at each switch is inline, in the back end's counter.h. It is called
 * on the CPU in question with interrupts off, possibly in an NMI or under the
 * runqueue lock, and never nested.
 *
 *   pmuctr_counter_start(event, value)
 *   pmuctr_counter_stop(event)	returns the last value, and leaves no trace of
 *				it in the hardware
 *   pmuctr_counter_read(event)
 *   pmuctr_user_access(open)	for the thread that is about to run
 *   pmuctr_user_access_is_guests()	has KVM saved it, to restore it later?
 *   pmuctr_put_is_near(cpu, task)	at every switch: may KVM undo that?
 *   pmuctr_follow_put(task)	if so, after the switch of the slots
 */
struct pmuctr_pmu {
	/* In the interrupt: clears the overflow flags, and lets the next in. */
	void (*acknowledge)(const struct pmuctr_kind *kind);

	/* Optional: would this CPU fault even on pmuctr_user_access()? */
	bool (*is_absent)(void);

	/* On the CPU in question with interrupts off. */
	void (*describe)(struct pmuctr_kind *kind);
	/* From any state, to all counters stopped and blank. */
	void (*cpu_start)(const struct pmuctr_kind *kind);
	void (*cpu_stop)(const struct pmuctr_kind *kind);
	void (*dump)(const struct pmuctr_kind *kind, struct pmuctr_dump *dump);

	/* The core has checked the counter, the flags and the code's bits. */
	int (*encode)(const struct pmuctr_event *event,
		      struct pmuctr_hw_event *hw);

	/*
	 * Optional. They may sleep; CPU hotplug is held off. A lease fails with
	 * EBUSY if perf_event has the PMU, and sets @foreign.
	 */
	int (*lease)(void);
	void (*release)(void);
	/* Optional, and may sleep. Nothing counts, but the probes are still on. */
	void (*before_release)(void);
	/* Optional, and may sleep: has another taken the PMU from under us? */
	bool (*lost)(void);
	/* Optional, and may sleep, outside a lease: has KVM given it to a guest? */
	bool (*guest_has_pmu)(void);
	/* Optional, at the entry to a guest in a lease: has that one, here? */
	bool (*lost_to_guest)(void);

	/*
	 * Optional, where user access belongs to an address space or may be
	 * refused. The first three may sleep, and come one at a time during a
	 * lease.
	 */
	bool (*grant)(struct mm_struct *mm);
	void (*revoke)(struct mm_struct *mm);
	void (*revoke_strays)(void);
	void (*mm_forked)(struct mm_struct *mm);

	u64 foreign; /* counters that others run, and this lease leaves alone */
	u64 host_only; /* bits of a control that leave KVM guests out, if any */
	u64 tick_hz; /* of get_cycles() */
	bool tick_constant;
	bool pairs;
	enum pmuctr_vendor vendor;
};

/* From the back end. A failed probe logs one line with cause and cure. */
extern struct pmuctr_pmu pmuctr_pmu;
int pmuctr_pmu_probe(void);
void pmuctr_pmu_remove(void);

/* From the core. */
int pmuctr_interrupt(struct pt_regs *regs);
u64 pmuctr_all_counters(void);
/* With interrupts off: writes the running task's user access again. */
void pmuctr_user_access_restore(void);
bool pmuctr_kvm_is_loaded(void);
__printf(6, 7) void pmuctr_dump_add(struct pmuctr_dump *dump,
				    enum pmuctr_register_role role,
				    unsigned int counter, u32 address,
				    u64 value, const char *name, ...);

#endif
