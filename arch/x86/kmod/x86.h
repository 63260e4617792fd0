/* SPDX-License-Identifier: GPL-2.0 */
/* What Intel's and AMD's general counters have in common. */
#ifndef PMUCTR_X86_H
#define PMUCTR_X86_H

#include <linux/jiffies.h>
#include <linux/percpu.h>

#include "compat/x86.h"
#include "pmu.h"

/* Event, unit mask, edge, invert and counter mask. */
#define SELECT_CODE 0xff84ffffULL
#define SELECT_USER BIT_ULL(16)
#define SELECT_KERNEL BIT_ULL(17)
#define SELECT_INTERRUPT BIT_ULL(20)
#define SELECT_ENABLE BIT_ULL(22)

/* Event 0xfff, which lends an odd counter to the even one below it. */
#define AMD_EVENT_MERGE (GENMASK_ULL(35, 32) | GENMASK_ULL(7, 0))
/* In the control of such an even counter; it never reaches the select. */
#define CONTROL_PAIRED BIT_ULL(63)

/* The width of each field of Intel's IA32_FIXED_CTR_CTRL. */
#define FIXED_BITS 4
#define FIXED_KERNEL BIT(0)
#define FIXED_USER BIT(1)
#define FIXED_INTERRUPT BIT(3)

/* perf_event's figure: some processors miss an overflow that is one away. */
#define MIN_INTERVAL 2

struct x86_bank {
	u32 select;
	u32 count;
	u32 stride;
};

struct x86_layout {
	struct x86_bank bank;
	struct x86_bank reserved_as; /* as the kernel's lock numbers them */
	u64 value_mask;
	/*
	 * The blank value is far from 0 where the registers allow, so that a
	 * counter which someone zeroes is seen to fall.
	 */
	s64 blank;
	u64 room; /* how far above that a counter may be when it is looked at */
	u8 unused_bits; /* at the top of what rdpmc gives */
	u64 host_only; /* of a select; 0 if there is none */
	u32 global_control; /* 0 if there is none */
	u32 status_clear;
	u32 fixed_control;
	bool needs_placeholder; /* perf_event may not ask for the lock */
	bool late_nmis; /* any number may follow an overflow */
	const char *select_name, *count_name;
};

struct x86_cpu {
	bool flushed; /* perf has no counters to zero here; see rdpmc.c */
	bool nmi_expected;
	unsigned long late_nmi_until;
	/* What we have written. */
	u64 fixed_control;
	u64 global_control;
	/* As we found them. */
	u64 saved_select[PMUCTR_FIXED];
	u64 saved_fixed_control;
	u64 saved_global_control;
	u32 saved_lvt;
};

extern struct x86_layout x86_layout;
DECLARE_PER_CPU(struct x86_cpu, x86_cpus);

static inline u32 select_msr(const struct x86_bank *bank, unsigned int counter)
{
	return bank->select + counter * bank->stride;
}

static inline u32 count_msr(const struct x86_bank *bank, unsigned int counter)
{
	return bank->count + counter * bank->stride;
}

static inline void write_count(unsigned int counter, s64 value)
{
	native_wrmsrq(count_msr(&x86_layout.bank, counter),
		      value & x86_layout.value_mask);
}

static inline void write_select(unsigned int counter, u64 value)
{
	native_wrmsrq(select_msr(&x86_layout.bank, counter), value);
}

/* The counters that this lease may touch. */
static inline u64 x86_ours(const struct pmuctr_kind *kind)
{
	return kind->counters & ~pmuctr_pmu.foreign;
}

/* counter.c */
u64 x86_expected_select(const struct pmuctr_cpu *cpu, unsigned int counter);

/* pmu.c */
void x86_set_width(unsigned int width, bool full_width_writes);
u64 x86_read_msr(u32 msr);
u64 x86_select_value(const struct pmuctr_event *event);
bool x86_cpu_start(struct pmuctr_cpu *cpu);
void x86_dump_global(struct pmuctr_dump *dump, const char *name, u32 msr);
void x86_dump_general(const struct pmuctr_kind *kind, struct pmuctr_dump *dump);

/* intel.c, amd.c: fill in the layout and their part of the table. */
bool intel_probe(void);
bool amd_probe(void);

/* intel.c */
void intel_write_fixed(unsigned int fixed, s64 value);

/* second.c. All but the first are on a CPU, with interrupts off. */
void second_probe(void);
void second_describe(struct pmuctr_kind *kind);
/* The second register of an event, as a set of counters. */
u64 second_used_by(u64 select);
bool seconds_are_intact(void);
void seconds_forget(bool restore);
void seconds_dump(const struct pmuctr_kind *kind, struct pmuctr_dump *dump);

/* uncore.c. The look and its opposite are on a CPU, with interrupts off. */
void uncore_probe(u32 perfmon_ebx);
void uncore_look(void);
void uncore_forget(void);
/* May sleep, outside the hotplug lock; one call at a time. */
bool uncore_is_exposed(void);

/* lease.c */
int x86_lease_init(void);
void x86_lease_exit(void);
bool x86_legacy_counters_work(void);
int x86_lease(void);
void x86_release(void);
/* With interrupts off: is every counter that runs here known to be foreign? */
bool x86_no_new_foreigners(void);
/* Makes the next lease look at every CPU first. */
void x86_distrust_cpus(void);
bool x86_pmu_was_taken(unsigned int cpu);
bool x86_lease_lost(void);
bool x86_guest_has_pmu(void);
bool x86_lost_to_guest(void);

/* rdpmc.c */
extern bool rdpmc_open_to_all;
extern struct mm_struct *rdpmc_next_grantee;
int rdpmc_init(void);
void rdpmc_exit(void);
void rdpmc_find_setting(void);
void rdpmc_begin_lease(void);
bool rdpmc_expect_flush(const struct task_struct *next);
unsigned int rdpmc_length(struct pt_regs *regs);
bool rdpmc_grant(struct mm_struct *mm);
bool rdpmc_must_revoke(void);
void rdpmc_revoke(struct mm_struct *mm);
void rdpmc_revoke_strays(void);
void rdpmc_mm_forked(struct mm_struct *mm);

#endif
