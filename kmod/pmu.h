/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that passes between the core and a back end.
 *
 * The core takes a counter's value as a signed number. One that is to interrupt,
 * for a period or because it is too narrow to run free, starts below zero and
 * does so on reaching zero. Any other starts at its blank value, and is set back
 * to that long before it could wrap.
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
struct pmuctr_cpu;
struct pt_regs;
struct task_struct;

/* All that Intel's legacy counter registers, and Arm's narrow ones, accept. */
#define PMUCTR_MAX_INTERVAL S32_MAX

#define PMUCTR_GENERAL_MASK (BIT_ULL(PMUCTR_FIXED) - 1)

#define for_each_counter(counter, left, counters)                        \
	for (left = (counters); left && (counter = __ffs64(left), true); \
	     left &= left - 1)

/* An event as the hardware wants it. */
struct pmuctr_hw_event {
	u64 control; /* never 0 */
	u8 min_interval;
	u8 second; /* the bit of its second register, or 0 */
	u8 counter;
	bool pair;
} __packed __aligned(4); /* no padding, so that a context fits into 4 KiB */

struct pmuctr_dump {
	unsigned int count;
	struct pmuctr_register registers[PMUCTR_MAX_REGISTERS];
};

/*
 * What runs at each switch is inline, in the back end's counter.h. It is called
 * on the CPU in question with interrupts off, possibly in an NMI or under the
 * runqueue lock, and never nested.
 *
 *   pmuctr_counter_set(cpu, event)	may stop the counter, and a pair's other
 *   pmuctr_counters_run(cpu, counters)	each as it was last set
 *   pmuctr_counters_stop(cpu, counters)	these three keep cpu->running
 *   pmuctr_counter_read(cpu, counter)
 *   pmuctr_counter_write(cpu, counter, value)	while it does not move
 *   PMUCTR_WRITES_WAIT		a write or a set stops the counter, and takes
 *				effect only when it is run again
 *   pmuctr_counter_blank(cpu, counter)	a value that tells nothing
 *   pmuctr_counter_has_room(cpu, counter, value)	may it count on from there?
 *   pmuctr_counter_flip(cpu, counter)	as in &struct pmuctr_origin
 *   pmuctr_overflow_missed(counter)	one was found outside its interrupt
 *
 *   pmuctr_mm_may_look(task)	has it user access, whatever its slots?
 *   pmuctr_any_mm_may_look()	or may any have it before we know?
 *   pmuctr_mm_may_peek(task)	has it that although secrets are counted?
 *   pmuctr_viewer(task, viewer)	who looks, given whom its slots name; or 0
 *   pmuctr_switch_will_zero(cpu, next)	may the kernel zero the counters, just
 *				after the probe? If so, a reload follows.
 *   pmuctr_user_access(open)	for the thread that is about to run
 *   pmuctr_user_access_is_guests()	has KVM saved it, to restore it later?
 *   pmuctr_put_is_near(cpu, task)	at every switch: may KVM undo that?
 *   pmuctr_follow_put(task)	if so, after the switch of the slots
 */
struct pmuctr_pmu {
	/*
	 * Optional, after the overflows have been served: lets the next
	 * interrupt in. An overflow just before it may have raised none.
	 */
	void (*acknowledge)(const struct pmuctr_kind *kind);

	/* Optional: would this CPU fault even on pmuctr_user_access()? */
	bool (*is_absent)(void);

	/* On the CPU in question with interrupts off. */
	void (*describe)(struct pmuctr_kind *kind);
	/* To all counters stopped and blank; false if another has one running. */
	bool (*cpu_start)(struct pmuctr_cpu *cpu);
	/* Stops and blanks the counters that nobody else has taken. */
	void (*cpu_stop)(struct pmuctr_cpu *cpu);
	/* Do the control registers hold what we wrote? */
	bool (*is_intact)(struct pmuctr_cpu *cpu);
	void (*dump)(const struct pmuctr_kind *kind, struct pmuctr_dump *dump);

	/*
	 * Optional, and may sleep: on which counters of a kind does firmware
	 * accept the code? ENODEV: no such CPU is online. EBUSY: perf_event is in
	 * the way.
	 */
	int (*fit)(unsigned int kind, u64 code, u64 *counters);
	/* The core has checked the counter, the flags and the code's bits. */
	int (*encode)(const struct pmuctr_event *event,
		      struct pmuctr_hw_event *hw);
	/* Optional: the second register in which @code takes @value, or an error. */
	int (*find_second)(const struct pmuctr_kind *kind, u64 code, u64 value);
	/* Before the event's counter starts, as at a switch. False if it faults. */
	bool (*load_second)(unsigned int number, u64 value);
	/*
	 * Optional, under a hypervisor: a control that counts in kernel mode
	 * unless the hypervisor filters the event.
	 */
	u64 (*trial_control)(const struct pmuctr_hw_event *hw);
	/* The length of the instruction at @regs if it reads a counter, or 0. */
	unsigned int (*read_length)(struct pt_regs *regs);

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
	 * refused. All but the last may sleep, and come one at a time during a
	 * lease.
	 */
	bool (*grant)(struct mm_struct *mm);
	void (*revoke)(struct mm_struct *mm);
	void (*revoke_strays)(void);
	bool (*must_revoke)(void);
	void (*mm_forked)(struct mm_struct *mm);

	u64 foreign; /* counters that others run, and this lease leaves alone */
	u64 host_only; /* bits of a control that leave KVM guests out, if any */
	u64 tick_hz; /* of get_cycles() */
	bool tick_constant;
	bool pairs;
	bool periods_hide_page; /* the page's read cannot follow their wrap */
	int read_signal; /* what a forbidden read of a counter raises */
	enum pmuctr_vendor vendor;
};

/* From the back end. A failed probe logs one line with cause and cure. */
extern struct pmuctr_pmu pmuctr_pmu;
int pmuctr_pmu_probe(void);
void pmuctr_pmu_remove(void);
/* Only with PMUCTR_WRITES_WAIT: for written counters that are to stay stopped. */
void pmuctr_counters_settle(struct pmuctr_cpu *cpu, u64 counters);

/* From the core. */
int pmuctr_interrupt(struct pt_regs *regs);
/* In any context: the counts are short, and the lease must end. */
void pmuctr_lease_spoil(void);
/* With interrupts off: sets the CPU up if need be, and restarts its slots. */
void pmuctr_slots_reload(void);
u64 pmuctr_all_counters(void);
/* With interrupts off: writes the running task's user access again. */
void pmuctr_user_access_restore(void);
bool pmuctr_kvm_is_loaded(void);
__printf(6, 7) void pmuctr_dump_add(struct pmuctr_dump *dump,
				    enum pmuctr_register_role role,
				    unsigned int counter, u32 address,
				    u64 value, const char *name, ...);

#endif
