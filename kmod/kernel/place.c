// SPDX-License-Identifier: GPL-2.0
/* Choosing counters for the kernel's own events, which have no library. */
#include "kernel/set.h"

#define MODES (PMUCTR_EVENT_USER | PMUCTR_EVENT_KERNEL)
#define EVEN_COUNTERS 0x55555555ULL
#define ALWAYS (-1)
#define SBI(n) (PMUCTR_SBI_EVENT | (n))
#define DEDICATED(n) BIT_ULL(PMUCTR_FIXED + (n))

struct architectural {
	u64 code;
	s8 bit; /* that tells of it in word 0 of &pmuctr_kind.events, or ALWAYS */
	u64 dedicated;
};

/*
 * Intel's SDM, "Pre-defined Architectural Performance Events"; AMD's APM,
 * "Performance Monitoring Counters"; the Arm ARM, "Common event numbers"; the
 * SBI specification, "Hardware general events".
 */
static const struct architectural architectural[][PMUCTR_KERNEL_BRANCH_MISSES] = {
	/* clang-format off */
	/* Instructions, cycles, branches, branch misses. */
	[PMUCTR_VENDOR_INTEL] = { { 0xc0, 1, DEDICATED(0) }, { 0x3c, 0, DEDICATED(1) },
				  { 0xc4, 5 }, { 0xc5, 6 } },
	[PMUCTR_VENDOR_AMD] = { { 0xc0, ALWAYS }, { 0x76, ALWAYS },
				{ 0xc2, ALWAYS }, { 0xc3, ALWAYS } },
	[PMUCTR_VENDOR_ARM] = { { 0x08, 0x08 }, { 0x11, 0x11, DEDICATED(0) },
				{ 0x21, 0x21 }, { 0x22, 0x22 } },
	[PMUCTR_VENDOR_RISCV] = { { SBI(2), ALWAYS, DEDICATED(2) },
				  { SBI(1), ALWAYS, DEDICATED(0) },
				  { SBI(5), ALWAYS }, { SBI(6), ALWAYS } },
	/* clang-format on */
};

/* PMCEID tells of events 0 to 0x3f and 0x4000 to 0x403f. One that it lacks reads 0. */
static bool lacks_common_event(const struct pmuctr_kind *kind, u64 code)
{
	return pmuctr_pmu.vendor == PMUCTR_VENDOR_ARM && !(code & ~0x403fULL) &&
	       !(kind->events[!!(code & 0x4000)] & BIT_ULL(code & 0x3f));
}

/* Fills @event but for its counter, and narrows @choices to those that exist. */
static int resolve(const struct pmuctr_kernel_event *wanted,
		   struct pmuctr_event *event, u64 *choices)
{
	const struct architectural *known = NULL;
	unsigned int i;

	*event = (struct pmuctr_event){ .code = wanted->code,
					.select = wanted->select,
					.flags = wanted->flags };
	*choices = wanted->counters;
	if (wanted->architectural > PMUCTR_KERNEL_BRANCH_MISSES ||
	    !(wanted->architectural || wanted->counters))
		return -EINVAL;
	if (wanted->architectural) {
		known = &architectural[pmuctr_pmu.vendor]
				      [wanted->architectural - 1];
		event->code = known->code;
		*choices = PMUCTR_GENERAL_MASK | known->dedicated;
	} else if (wanted->vendor != pmuctr_pmu.vendor) {
		return -EOPNOTSUPP;
	}
	if (!(event->flags & MODES))
		event->flags |= PMUCTR_EVENT_KERNEL;

	for (i = 0; i < pmuctr_kind_count(); i++) {
		const struct pmuctr_kind *kind = &pmuctr_kinds[i];
		u64 accepted;

		if (wanted->kinds ? !(wanted->kinds & BIT(i)) : !kind->counters)
			continue;
		event->kinds |= BIT(i);
		*choices &= kind->counters;
		if (pmuctr_pmu.fit &&
		    !pmuctr_pmu.fit(i, event->code, &accepted))
			*choices &= accepted;
		if (known ? known->bit != ALWAYS &&
				    !(kind->events[0] & BIT_ULL(known->bit)) :
			    lacks_common_event(kind, event->code))
			*choices &= ~PMUCTR_GENERAL_MASK;
	}
	return event->kinds && *choices ? 0 : -EOPNOTSUPP;
}

static u64 free_choices(const struct pmuctr_event *event, u64 choices,
			u64 taken)
{
	if (event->flags & PMUCTR_EVENT_PAIR)
		return choices & EVEN_COUNTERS & ~(taken | taken >> 1);
	return choices & ~taken;
}

/*
 * The event with the fewest choices goes first, to its highest counter: a
 * dedicated one, or one that the library's fast path is last to want.
 */
static int assign(struct pmuctr_placement *placement, const u64 *choices)
{
	unsigned long waiting = BIT(placement->count) - 1;
	u64 taken = placement->taken;

	while (waiting) {
		struct pmuctr_event *event = NULL;
		u64 fewest = U64_MAX;
		unsigned int i;

		for_each_set_bit(i, &waiting, placement->count) {
			u64 left = free_choices(&placement->events[i],
						choices[i], taken);

			if (hweight64(left) < hweight64(fewest)) {
				fewest = left;
				event = &placement->events[i];
			}
		}
		if (!fewest)
			return -ENOSPC;
		event->counter = fls64(fewest) - 1;
		if (event->counter >= PMUCTR_FIXED)
			event->code = 0;
		taken |= (event->flags & PMUCTR_EVENT_PAIR ? 3ULL : 1ULL)
			 << event->counter;
		waiting &= ~BIT(event - placement->events);
	}
	return 0;
}

int pmuctr_place(struct pmuctr_placement *placement,
		 const struct pmuctr_kernel_event *events, unsigned int count)
{
	u64 choices[PMUCTR_KERNEL_MAX_EVENTS];
	unsigned int i;

	if (!count || count > PMUCTR_KERNEL_MAX_EVENTS)
		return -EINVAL;
	placement->count = count;
	for (i = 0; i < count; i++) {
		int error =
			resolve(&events[i], &placement->events[i], &choices[i]);

		if (error) {
			pr_info_ratelimited(
				"events[%u] of a kernel set %s; 'pmuctr explain --initialiser' prints this processor's\n",
				i,
				error == -EINVAL ? "is malformed" :
						   "cannot be counted here");
			return error;
		}
		if (!events[i].kinds)
			placement->everywhere |= BIT(i);
	}
	return assign(placement, choices);
}
