// SPDX-License-Identifier: GPL-2.0
/* The x86 back end: choosing the vendor, setting a CPU up, and the NMI. */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <asm/apic.h>
#include <asm/nmi.h>
#include <asm/tsc.h>

#include "counter.h"

/* An NMI may come this long after its overflow; perf_event allows AMD the same. */
#define LATE_NMI_MS 100
/* What a reader of the page takes from rdpmc. */
#define PAGE_WIDTH 48U
/* No event comes 127 times in every cycle; AMD reserves the masks above. */
#define SELECT_THRESHOLD \
	(0xffULL << 24 | BIT_ULL(23) | BIT_ULL(18) | BIT_ULL(36))
#define SELECT_FEWER_THAN_127 (0x7fULL << 24 | BIT_ULL(23))

struct x86_layout x86_layout __read_mostly;
DEFINE_PER_CPU(struct x86_cpu, x86_cpus);

/* An MSR that a hypervisor does not offer reads as 0. */
u64 x86_read_msr(u32 msr)
{
	u64 value;

	return rdmsrq_safe(msr, &value) ? 0 : value;
}

u64 x86_select_value(const struct pmuctr_event *event)
{
	return event->code | SELECT_ENABLE |
	       (event->period ? SELECT_INTERRUPT : 0) |
	       (event->flags & PMUCTR_EVENT_USER ? SELECT_USER : 0) |
	       (event->flags & PMUCTR_EVENT_KERNEL ? SELECT_KERNEL : 0);
}

static u64 x86_trial_control(const struct pmuctr_hw_event *hw)
{
	if (hw->counter >= PMUCTR_FIXED)
		return FIXED_KERNEL;
	return (hw->control & ~(SELECT_THRESHOLD | SELECT_USER |
				SELECT_INTERRUPT | CONTROL_PAIRED)) |
	       SELECT_KERNEL | SELECT_FEWER_THAN_127;
}

/*
 * Past a quarter of its range a counter is set back, so it has another quarter
 * before its sign turns: at 48 bits, minutes of the fastest event.
 */
void x86_set_width(unsigned int width, bool full_width_writes)
{
	width = min(width, PAGE_WIDTH);
	x86_layout.unused_bits = 64 - width;
	x86_layout.blank =
		BIT_ULL(full_width_writes ? width - 3 : min(width - 3, 30U));
	x86_layout.room = BIT_ULL(width - 2) - x86_layout.blank;
	pmuctr_pmu.periods_hide_page = width < PAGE_WIDTH;
}

static void clear_status(u64 counters)
{
	if (x86_layout.status_clear)
		native_wrmsrq(x86_layout.status_clear, counters);
}

static void expect_nmi(void)
{
	struct x86_cpu *cpu = this_cpu_ptr(&x86_cpus);

	cpu->late_nmi_until = jiffies + msecs_to_jiffies(LATE_NMI_MS);
	cpu->nmi_expected = true;
}

/* The NMI may still be on its way, and would find nothing left to claim it. */
void pmuctr_overflow_missed(unsigned int counter)
{
	expect_nmi();
	clear_status(BIT_ULL(counter));
}

static bool nmi_may_be_late(const struct x86_cpu *cpu)
{
	return READ_ONCE(cpu->nmi_expected) &&
	       time_before(jiffies, READ_ONCE(cpu->late_nmi_until));
}

/* Intel masks the entry at each interrupt, and wants the status clear first. */
static void x86_acknowledge(const struct pmuctr_kind *kind)
{
	clear_status(x86_ours(kind));
	/* apic_write() is a static call that modules cannot link. */
	apic->write(APIC_LVTPC, APIC_DM_NMI);
}

/* An NMI that we claim is lost to those who wait for an unknown one. */
static int x86_nmi(unsigned int type, struct pt_regs *regs)
{
	struct x86_cpu *cpu = this_cpu_ptr(&x86_cpus);
	bool expected = nmi_may_be_late(cpu);
	int served;

	if (!expected && !this_cpu_read(pmuctr_cpus.with_period))
		return 0;
	/* Intel sends one for each unmasking, and this is that one. */
	if (!x86_layout.late_nmis)
		cpu->nmi_expected = false;
	served = pmuctr_interrupt(regs);
	if (served && x86_layout.late_nmis)
		expect_nmi();
	return served ?: expected;
}

static u64 fixed_fields(u64 counters)
{
	u64 left, fields = 0;
	unsigned int fixed;

	for_each_counter(fixed, left, counters >> PMUCTR_FIXED)
		fields |= GENMASK_ULL(FIXED_BITS - 1, 0) << fixed * FIXED_BITS;
	return fields;
}

static void write_blank(unsigned int counter)
{
	if (counter < PMUCTR_FIXED)
		write_count(counter, x86_layout.blank);
	else
		intel_write_fixed(counter - PMUCTR_FIXED, x86_layout.blank);
}

/* We leave counters blank, so perf has not used those that still are. */
static void blank_leftovers(struct pmuctr_cpu *cpu, u64 ours)
{
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left, ours) {
		cpu->counter[counter].control = 0;
		if (pmuctr_counter_read(cpu, counter) == x86_layout.blank)
			continue;
		__this_cpu_write(x86_cpus.flushed, false);
		write_blank(counter);
	}
}

/* None of ours runs, but perf leaves its last event in a select. */
static void clear_controls(struct x86_cpu *saved, u64 ours)
{
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left, ours & PMUCTR_GENERAL_MASK)
		if (saved->saved_select[counter])
			write_select(counter, 0);
	saved->fixed_control = saved->saved_fixed_control & ~fixed_fields(ours);
	if (saved->fixed_control != saved->saved_fixed_control)
		native_wrmsrq(x86_layout.fixed_control, saved->fixed_control);
}

bool x86_cpu_start(struct pmuctr_cpu *cpu)
{
	const struct pmuctr_kind *kind = pmuctr_this_kind();
	struct x86_cpu *saved = this_cpu_ptr(&x86_cpus);
	u64 ours = x86_ours(kind);

	if (!x86_no_new_foreigners())
		return false;
	clear_controls(saved, ours);
	blank_leftovers(cpu, ours);
	uncore_look();
	saved->saved_lvt = apic->read(APIC_LVTPC);
	x86_acknowledge(kind);
	if (!x86_layout.global_control)
		return true;
	saved->saved_global_control = x86_read_msr(x86_layout.global_control);
	saved->global_control = saved->saved_global_control | ours;
	if (saved->global_control != saved->saved_global_control)
		native_wrmsrq(x86_layout.global_control, saved->global_control);
	return true;
}

/* Those of our counters whose select or fixed control another has written. */
static u64 rewritten(const struct pmuctr_cpu *cpu, u64 ours)
{
	u64 left, found = 0, fixed = 0;
	unsigned int counter;

	if (ours >> PMUCTR_FIXED)
		fixed = x86_read_msr(x86_layout.fixed_control) ^
			__this_cpu_read(x86_cpus.fixed_control);
	for_each_counter(counter, left, ours) {
		if (counter >= PMUCTR_FIXED ?
			    fixed & fixed_fields(BIT_ULL(counter)) :
			    x86_read_msr(
				    select_msr(&x86_layout.bank, counter)) !=
				    x86_expected_select(cpu, counter))
			found |= BIT_ULL(counter);
	}
	return found;
}

static bool global_control_is_intact(u64 ours)
{
	return !x86_layout.global_control ||
	       !(ours & ~x86_read_msr(x86_layout.global_control));
}

static bool x86_is_intact(struct pmuctr_cpu *cpu)
{
	u64 ours = x86_ours(pmuctr_this_kind());

	uncore_look();
	if (!rewritten(cpu, ours) && global_control_is_intact(ours) &&
	    seconds_are_intact())
		return true;
	x86_distrust_cpus();
	return false;
}

/* perf keeps a copy of the fixed control, and writes only when that changes. */
static void restore_fixed_control(const struct x86_cpu *saved, u64 kept)
{
	u64 fields = fixed_fields(kept);

	if (fields)
		native_wrmsrq(x86_layout.fixed_control,
			      (x86_read_msr(x86_layout.fixed_control) &
			       ~fields) |
				      (saved->saved_fixed_control & fields));
}

static void x86_cpu_stop(struct pmuctr_cpu *cpu)
{
	struct x86_cpu *saved = this_cpu_ptr(&x86_cpus);
	u64 ours = x86_ours(pmuctr_this_kind());
	bool taken = x86_pmu_was_taken(smp_processor_id());
	unsigned int counter;
	u64 left, kept;

	uncore_forget();
	seconds_forget(!taken);
	kept = ours & ~rewritten(cpu, ours);
	/* Then all else is perf's, but ours must not count on for ever. */
	if (taken) {
		pmuctr_counters_stop(cpu, kept & cpu->running);
		for_each_counter(counter, left, kept & cpu->soiled)
			write_blank(counter);
		return;
	}
	for_each_counter(counter, left, kept & PMUCTR_GENERAL_MASK)
		write_select(counter, saved->saved_select[counter]);
	restore_fixed_control(saved, kept);
	for_each_counter(counter, left, kept)
		write_blank(counter);
	/* perf's AMD handler warns of an overflow that it does not know. */
	clear_status(kept);
	apic->write(APIC_LVTPC, saved->saved_lvt);
	if (x86_layout.global_control && kept == ours &&
	    global_control_is_intact(ours))
		native_wrmsrq(x86_layout.global_control,
			      saved->saved_global_control);
}

void x86_dump_global(struct pmuctr_dump *dump, const char *name, u32 msr)
{
	pmuctr_dump_add(dump, PMUCTR_REGISTER_GLOBAL, 0, msr, x86_read_msr(msr),
			"%s", name);
}

void x86_dump_general(const struct pmuctr_kind *kind, struct pmuctr_dump *dump)
{
	unsigned int counter;
	u64 left;

	for_each_counter(counter, left, kind->counters & PMUCTR_GENERAL_MASK) {
		u32 select = select_msr(&x86_layout.bank, counter);
		u32 count = count_msr(&x86_layout.bank, counter);

		pmuctr_dump_add(dump, PMUCTR_REGISTER_SELECT, counter, select,
				x86_read_msr(select), "%s%u",
				x86_layout.select_name, counter);
		pmuctr_dump_add(dump, PMUCTR_REGISTER_COUNT, counter, count,
				x86_read_msr(count), "%s%u",
				x86_layout.count_name, counter);
	}
}

static bool probe_vendor(void)
{
	switch (boot_cpu_data.x86_vendor) {
	case X86_VENDOR_INTEL:
		return intel_probe();
	case X86_VENDOR_AMD:
	case X86_VENDOR_HYGON:
		return amd_probe();
	default:
		return false;
	}
}

int pmuctr_pmu_probe(void)
{
	int error;

	if (!probe_vendor()) {
		pr_err("no PMU that it can drive (Intel architectural version 2 or later, AMD Zen); in a virtual machine, give the guest a PMU\n");
		return -ENODEV;
	}
	if (!boot_cpu_has(X86_FEATURE_APIC) || !tsc_khz) {
		pr_err("needs the local APIC and the TSC: boot without nolapic and notsc\n");
		return -ENODEV;
	}

	pmuctr_pmu.acknowledge = x86_acknowledge;
	pmuctr_pmu.cpu_stop = x86_cpu_stop;
	pmuctr_pmu.is_intact = x86_is_intact;
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		pmuctr_pmu.trial_control = x86_trial_control;
	pmuctr_pmu.read_length = rdpmc_length;
	pmuctr_pmu.read_signal = SIGSEGV;
	pmuctr_pmu.lease = x86_lease;
	pmuctr_pmu.release = x86_release;
	if (x86_layout.needs_placeholder)
		pmuctr_pmu.lost = x86_lease_lost;
	if (KVM_CAN_MEDIATE) {
		pmuctr_pmu.guest_has_pmu = x86_guest_has_pmu;
		pmuctr_pmu.lost_to_guest = x86_lost_to_guest;
	}
	pmuctr_pmu.grant = rdpmc_grant;
	pmuctr_pmu.revoke = rdpmc_revoke;
	pmuctr_pmu.revoke_strays = rdpmc_revoke_strays;
	pmuctr_pmu.must_revoke = rdpmc_must_revoke;
	pmuctr_pmu.mm_forked = rdpmc_mm_forked;
	pmuctr_pmu.tick_hz = tsc_khz * 1000ULL;
	/* Hypervisors hide the flag; a TSC that drifts is marked unstable. */
	pmuctr_pmu.tick_constant = boot_cpu_has(X86_FEATURE_CONSTANT_TSC) ||
				   !check_tsc_unstable();

	error = x86_lease_init();
	if (error)
		return error;
	/* For as long as we are loaded: an NMI may outlast its lease. */
	error = register_nmi_handler(NMI_LOCAL, x86_nmi, NMI_FLAG_FIRST,
				     KBUILD_MODNAME);
	if (error)
		x86_lease_exit();
	return error;
}

void pmuctr_pmu_remove(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (nmi_may_be_late(per_cpu_ptr(&x86_cpus, cpu))) {
			msleep(LATE_NMI_MS);
			break;
		}
	}
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	x86_lease_exit();
}
