/* SPDX-License-Identifier: GPL-2.0 */
/* What the Intel and AMD models share: counters that wrap and interrupt. */
#ifndef PMU_X86_MODEL_H
#define PMU_X86_MODEL_H

#include "qemu/bitmap.h"
#include "pmu/caches.h"
#include "pmu/retire.h"
#include "pmu/x86.h"

#define MAX_GENERAL 8
#define MAX_FIXED 4
#define EVENT_NUMBERS 0x1000
#define COUNTER_MASK MAKE_64BIT_MASK(0, 48)

/* The event-select bits that both vendors have. */
#define SELECT_EVENT(select) extract64(select, 0, 8)
#define SELECT_UMASK(select) extract64(select, 8, 8)
#define SELECT_USR BIT_ULL(16)
#define SELECT_OS BIT_ULL(17)
#define SELECT_EDGE BIT_ULL(18)
#define SELECT_INT BIT_ULL(20)
#define SELECT_EN BIT_ULL(22)
#define SELECT_INV BIT_ULL(23)
#define SELECT_CMASK(select) extract64(select, 24, 8)

/* A set of enum retire_event. */
#define EVENT(name) BIT(RETIRE_##name)
/* In place of those: the program's measure. */
#define MEASURED BIT(RETIRE_EVENTS)

/* What a counter does, as the vendor's model works it out from the MSRs. */
struct program {
	uint32_t events; /* summed; none if the counter is stopped */
	struct measure measure;
	unsigned int scale;
	bool inverted; /* count the cycles without the events */
	bool user, kernel, interrupts;
	bool merged; /* the next counter holds bits 48 to 63 */
	unsigned int status_bit;
};

struct counter {
	uint64_t value;
	struct program program;
	uint64_t seen; /* the total of its events when last updated */
	bool wrapped; /* since it was last written */
};

/* Intel's registers that say more of an event than its select can. */
enum second {
	SECOND_OFFCORE_0,
	SECOND_OFFCORE_1,
	SECOND_LOAD_LATENCY,
	SECOND_FRONT_END,
	SECONDS
};

struct cpuid {
	uint32_t eax, ebx, ecx, edx;
};

struct pmu {
	X86CPU *cpu;
	const struct vendor *vendor; /* NULL without pmu=on */
	uint32_t version;
	bool hybrid, full_width, guest_filter, uncore, has_seconds;
	unsigned int general, fixed;

	/* The faults of silicon and of hypervisors that options ask for. */
	DECLARE_BITMAP(denied, EVENT_NUMBERS);
	DECLARE_BITMAP(denied_fixed, MAX_FIXED);
	uint32_t user_counters;
	bool spurious_nmi;

	bool nmi_wanted;
	uint64_t uncore_seen; /* this CPU's cycles that the uncore has had */

	struct {
		/* The fixed counters start at MAX_GENERAL. */
		struct counter counter[MAX_GENERAL + MAX_FIXED];
		uint64_t select[MAX_GENERAL];
		uint64_t second[SECONDS];
		uint64_t fixed_control, global_control, status;
		/* The counters that had wrapped at the last interrupt. */
		uint32_t signalled;
	} reg;
};

struct vendor {
	/* Checks the options, and sets the version and the counter numbers. */
	bool (*realize)(struct pmu *pmu, Error **errp);
	void (*cpuid)(const struct pmu *pmu, uint32_t leaf, uint32_t subleaf,
		      struct cpuid *result);
	/* These return false for an access that faults. */
	bool (*read)(struct pmu *pmu, uint32_t msr, uint64_t *value);
	bool (*write)(struct pmu *pmu, uint32_t msr, uint64_t value);
	/* The MSR that rdpmc reads for @index, or 0. */
	uint32_t (*rdpmc_msr)(const struct pmu *pmu, uint32_t index);
	struct program (*program)(const struct pmu *pmu, unsigned int counter);
	/* Only with pmu-uncore=on. */
	void (*settle_uncore)(struct pmu *pmu);
	/* The pipeline's slots in a cycle. */
	unsigned int (*width)(const struct pmu *pmu);
	bool masks_lvt;
};

extern const struct vendor intel_vendor, amd_vendor;

uint64_t counter_value(const struct counter *counter);
struct program program_of_select(uint64_t select, uint32_t events,
				 unsigned int counter);
struct program program_of_measure(uint64_t select, struct measure measure,
				  unsigned int counter);

/* Fills in an empty @measure, if the event is one. */
bool amd_measure(bool zen_4, unsigned int event, unsigned int umask,
		 struct measure *measure);

/* Whether inversion makes @select count every cycle, whatever its event. */
static inline bool counts_every_cycle(uint64_t select)
{
	return select & SELECT_INV && SELECT_CMASK(select) > 1;
}

/* Writes a register, unless @value has a bit outside @valid. */
static inline bool write_valid(uint64_t *reg, uint64_t value, uint64_t valid)
{
	if (value & ~valid)
		return false;
	*reg = value;
	return true;
}

#endif
