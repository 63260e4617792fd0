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

/* The width of each field of Intel's IA32_FIXED_CTR_CTRL. */
#define FIXED_BITS 4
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
	u64 host_only; /* of a select; 0 if there is none */
	u32 global_control; /* 0 if there is none */
	u32 status_clear;
	u32 fixed_control;
	bool needs_placeholder; /* perf_event may not ask for the lock */
	const char *select_name, *count_name;
};

struct x86_cpu {
	unsigned long late_nmi_until;
	bool overflowed;
	/* As we found them. */
	u64 saved_select[PMUCTR_FIXED];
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

static inline void write_count(unsigned int counter, s32 value)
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

/* pmu.c */
void x86_overflow_seen(unsigned int counter);
u64 x86_read_msr(u32 msr);
u64 x86_select_value(const struct pmuctr_event *event);
void x86_cpu_start(const struct pmuctr_kind *kind);
void x86_cpu_stop(const struct pmuctr_kind *kind);
void x86_dump_global(struct pmuctr_dump *dump, const char *name, u32 msr);
void x86_dump_general(const struct pmuctr_kind *kind, struct pmuctr_dump *dump);

/* intel.c, amd.c: fill in the layout and their part of the table. */
bool intel_probe(void);
bool amd_probe(void);

/* intel.c, amd.c: what counter.h leaves to the vendor. */
void intel_fixed_start(const struct pmuctr_hw_event *event, s32 value);
s32 intel_fixed_stop(const struct pmuctr_hw_event *event);
void amd_merge(const struct pmuctr_hw_event *event);
void amd_unmerge(const struct pmuctr_hw_event *event);

/* lease.c */
int x86_lease_init(void);
void x86_lease_exit(void);
bool x86_legacy_counters_work(void);
int x86_lease(void);
void x86_release(void);
bool x86_pmu_was_taken(unsigned int cpu);
bool x86_lease_lost(void);
bool x86_guest_has_pmu(void);
bool x86_lost_to_guest(void);

/* rdpmc.c */
int rdpmc_init(void);
void rdpmc_exit(void);
void rdpmc_begin_lease(void);
void rdpmc_cpu_joins(unsigned int cpu);
void rdpmc_end_lease(void);
bool rdpmc_grant(struct mm_struct *mm);
void rdpmc_revoke(struct mm_struct *mm);
void rdpmc_revoke_strays(void);
void rdpmc_mm_forked(struct mm_struct *mm);

#endif
