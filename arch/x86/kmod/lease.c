// SPDX-License-Identifier: GPL-2.0
/*
 * Borrowing the PMU from perf_event. It reserves every counter of the machine
 * for its first hardware event, so there is no splitting: all or nothing.
 * Counters that run all the same are firmware's, or an MSR writer's.
 */
#include <linux/cpu.h>
#include <linux/perf_event.h>
#include <asm/apic.h>
#include <asm/nmi.h>

#include "cpu.h"
#include "perf.h"
#include "x86.h"

#define PEBS_ENABLE 0x3f1
#define TEST_PATTERN 0x5aa5

/* These change with hotplug held off. */
static u64 reserved;
static DEFINE_PER_CPU(struct perf_event *, placeholder);
static DEFINE_PER_CPU(bool, lent_to_guest);
/* The last lease met no foreign counter, so the next need not look for any. */
static bool cpus_trusted;
static enum cpuhp_state hotplug_state;

static void unreserve(void)
{
	const struct x86_bank *bank = &x86_layout.reserved_as;
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left, reserved) {
		release_evntsel_nmi(select_msr(bank, counter));
		release_perfctr_nmi(count_msr(bank, counter));
	}
	reserved = 0;
}

/* With full-width counters, only the selects keep perf out. */
static int reserve(void)
{
	const struct x86_bank *bank = &x86_layout.reserved_as;
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left,
			 pmuctr_all_counters() & PMUCTR_GENERAL_MASK) {
		if (!reserve_perfctr_nmi(count_msr(bank, counter)))
			return -EBUSY;
		if (!reserve_evntsel_nmi(select_msr(bank, counter))) {
			release_perfctr_nmi(count_msr(bank, counter));
			return -EBUSY;
		}
		reserved |= BIT_ULL(counter);
	}
	return 0;
}

/*
 * This CPU's counters that run, and also have those bits in their controls. It
 * saves the controls, for a CPU that is not set up.
 */
static u64 running_with(u64 select_bits, u64 fixed_bits)
{
	struct x86_cpu *cpu = this_cpu_ptr(&x86_cpus);
	u64 left, running = 0, fixed = 0;
	unsigned int counter;

	select_bits |= SELECT_ENABLE;
	for_each_counter(counter, left,
			 pmuctr_this_kind()->counters & PMUCTR_GENERAL_MASK) {
		cpu->saved_select[counter] =
			x86_read_msr(select_msr(&x86_layout.bank, counter));
		if (!(~cpu->saved_select[counter] & select_bits))
			running |= BIT_ULL(counter) |
				   second_used_by(cpu->saved_select[counter]);
	}

	/* Also those that we do not offer, as rdpmc can read them. */
	if (x86_layout.fixed_control)
		fixed = x86_read_msr(x86_layout.fixed_control);
	cpu->saved_fixed_control = fixed;
	for (counter = PMUCTR_FIXED; fixed; counter++, fixed >>= FIXED_BITS)
		if (fixed & (FIXED_KERNEL | FIXED_USER) &&
		    !(~fixed & fixed_bits))
			running |= BIT_ULL(counter);
	return running;
}

void x86_distrust_cpus(void)
{
	WRITE_ONCE(cpus_trusted, false);
}

bool x86_no_new_foreigners(void)
{
	if (!(running_with(0, 0) & ~pmuctr_pmu.foreign))
		return true;
	x86_distrust_cpus();
	return false;
}

/* For a counter that is ours and stopped. */
static bool keeps_a_value(unsigned int counter)
{
	u32 msr = count_msr(&x86_layout.bank, counter);
	bool kept = !wrmsrq_safe(msr, TEST_PATTERN) &&
		    x86_read_msr(msr) == TEST_PATTERN;

	wrmsrq_safe(msr, 0);
	return kept;
}

/*
 * No CPUID bit tells whether AMD's four legacy counters exist. If perf has
 * them they do; otherwise they are free to try.
 */
bool x86_legacy_counters_work(void)
{
	const struct x86_bank *bank = &x86_layout.bank;
	bool work;

	if (!reserve_perfctr_nmi(bank->count))
		return true;
	preempt_disable();
	work = x86_read_msr(bank->select) & SELECT_ENABLE || keeps_a_value(0);
	preempt_enable();
	release_perfctr_nmi(bank->count);
	return work;
}

/* For a counter that is ours and stopped. KVM drops AMD's HostOnly bit. */
static bool keeps_host_only(unsigned int counter)
{
	u32 msr = select_msr(&x86_layout.bank, counter);
	u64 saved = x86_read_msr(msr);
	bool kept = !wrmsrq_safe(msr, x86_layout.host_only) &&
		    x86_read_msr(msr) == x86_layout.host_only;

	wrmsrq_safe(msr, saved);
	return kept;
}

struct survey {
	atomic64_t host_only;
	atomic64_t foreign;
	atomic_t error;
};

static void survey_cpu(void *argument)
{
	u64 idle = pmuctr_this_kind()->counters & PMUCTR_GENERAL_MASK;
	u64 running = running_with(0, 0);
	struct survey *survey = argument;

	atomic64_or(running, &survey->foreign);
	idle &= ~running;
	if (idle && !keeps_a_value(__ffs64(idle)))
		atomic_set(&survey->error, -EIO);
	if (idle && x86_layout.host_only && !keeps_host_only(__ffs64(idle)))
		atomic64_set(&survey->host_only, 0);
}

/* Tasks migrate, so a counter that runs on one CPU is left alone on all. */
static int survey_cpus(void)
{
	struct survey survey = { ATOMIC64_INIT(x86_layout.host_only) };
	u64 foreign;

	/* Firmware and LIKWID mostly take every CPU, so this one speaks for all. */
	if (READ_ONCE(cpus_trusted)) {
		preempt_disable();
		foreign = running_with(0, 0);
		preempt_enable();
		if (!foreign)
			return 0;
	}
	on_each_cpu(survey_cpu, &survey, true);
	foreign = atomic64_read(&survey.foreign);
	WRITE_ONCE(cpus_trusted, !foreign && !atomic_read(&survey.error));
	if (!(pmuctr_all_counters() & PMUCTR_GENERAL_MASK & ~foreign))
		return -EADDRINUSE;
	WRITE_ONCE(pmuctr_pmu.foreign, foreign);
	pmuctr_pmu.host_only = atomic64_read(&survey.host_only);
	return atomic_read(&survey.error);
}

/*
 * perf refuses an event that would count guests while any has a mediated PMU
 * (kernel/events/core.c). Keeping that event would keep new ones out too, but
 * it would hold the reservation.
 */
bool x86_guest_has_pmu(void)
{
	return KVM_CAN_MEDIATE && pmuctr_kvm_is_loaded() &&
	       pmuctr_perf_pmu(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES,
			       cpumask_first(cpu_online_mask)) ==
		       ERR_PTR(-EOPNOTSUPP);
}

/* A guest that began during the lease. Its interrupt is a vector, ours an NMI. */
bool x86_lost_to_guest(void)
{
	if (apic->read(APIC_LVTPC) & APIC_DM_NMI)
		return false;
	this_cpu_write(lent_to_guest, true);
	return true;
}

/* An older pinned event would push ours out as soon as it was enabled. */
static bool has_pinned_rival(const struct perf_event *ours)
{
	struct perf_event *other;
	bool found = false;

	rcu_read_lock();
	list_for_each_entry_rcu(other, &ours->ctx->event_list, event_entry)
		found |= other != ours && other->pmu == ours->pmu &&
			 READ_ONCE(other->group_leader)->attr.pinned;
	rcu_read_unlock();
	return found;
}

/*
 * From version 6 of Intel's PMU, perf uses MSR numbers that the reservation
 * does not know, and so reserves nothing. One pinned, exclusive event keeps its
 * others off a CPU. We never read it.
 */
static int add_placeholder(unsigned int cpu)
{
	struct perf_event_attr attributes = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attributes),
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.pinned = true,
		.exclusive = true,
		/* It stands still, as rdpmc could read it. */
		.exclude_user = true,
		.exclude_kernel = true,
	};
	struct perf_event *event;

	event = perf_event_create_kernel_counter(&attributes, cpu, NULL, NULL,
						 NULL);
	/* The reservation did keep perf out, or it has no PMU driver. */
	if (event == ERR_PTR(-EBUSY) || event == ERR_PTR(-ENOENT))
		return 0;
	if (IS_ERR(event))
		return PTR_ERR(event);
	/* Whoever finds the event finds it set up. */
	smp_store_release(per_cpu_ptr(&placeholder, cpu), event);
	if (event->state != PERF_EVENT_STATE_ACTIVE || has_pinned_rival(event))
		return -EBUSY;
	return 0;
}

static void remove_placeholder(unsigned int cpu)
{
	struct perf_event *event = per_cpu(placeholder, cpu);

	/* perf frees it by RCU, under which x86_pmu_was_taken() looks at it. */
	WRITE_ONCE(per_cpu(placeholder, cpu), NULL);
	if (event)
		perf_event_release_kernel(event);
}

/* Unlike firmware's, each event of perf's interrupts, or is a precise one. */
static void look_for_perf(void *argument)
{
	if (running_with(SELECT_INTERRUPT, FIXED_INTERRUPT) ||
	    x86_read_msr(PEBS_ENABLE))
		atomic_set(argument, -EBUSY);
}

static int add_placeholders(void)
{
	atomic_t found = ATOMIC_INIT(0);
	unsigned int cpu;

	/* They would push a running perf aside, and not be refused. */
	on_each_cpu(look_for_perf, &found, true);
	if (atomic_read(&found))
		return atomic_read(&found);

	for_each_online_cpu(cpu) {
		int error = add_placeholder(cpu);

		if (error)
			return error;
	}
	return 0;
}

/* perf's order of precedence is no promise, so we keep watching. */
bool x86_pmu_was_taken(unsigned int cpu)
{
	struct perf_event *event;
	bool taken;

	rcu_read_lock();
	event = READ_ONCE(per_cpu(placeholder, cpu));
	taken = event && READ_ONCE(event->state) == PERF_EVENT_STATE_ERROR;
	rcu_read_unlock();
	return taken || per_cpu(lent_to_guest, cpu);
}

bool x86_lease_lost(void)
{
	unsigned int cpu;
	bool lost = false;

	cpus_read_lock();
	for_each_online_cpu(cpu)
		lost |= x86_pmu_was_taken(cpu);
	cpus_read_unlock();
	return lost;
}

void x86_release(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		remove_placeholder(cpu);
		per_cpu(lent_to_guest, cpu) = false;
	}
	WRITE_ONCE(pmuctr_pmu.foreign, 0);
	unreserve();
}

int x86_lease(void)
{
	int error;

	rdpmc_find_setting();
	error = x86_guest_has_pmu() ? -EREMOTE : reserve();
	if (!error && x86_layout.needs_placeholder)
		error = add_placeholders();
	if (!error)
		error = survey_cpus();
	if (error)
		x86_release();
	else
		rdpmc_begin_lease();
	return error;
}

/* Registered before the core's callback, so it runs before that one. */
static int cpu_joins(unsigned int cpu)
{
	int error;

	if (!reserved || !x86_layout.needs_placeholder)
		return 0;
	error = add_placeholder(cpu);
	if (error)
		remove_placeholder(cpu);
	return error;
}

static int cpu_leaves(unsigned int cpu)
{
	if (x86_pmu_was_taken(cpu))
		pmuctr_lease_spoil();
	remove_placeholder(cpu);
	return 0;
}

int x86_lease_init(void)
{
	int state = rdpmc_init();

	if (state)
		return state;
	state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN,
					  "pmuctr/lease:online", cpu_joins,
					  cpu_leaves);
	if (state < 0) {
		rdpmc_exit();
		return state;
	}
	hotplug_state = state;
	return 0;
}

void x86_lease_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
	rdpmc_exit();
}
