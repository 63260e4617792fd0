// SPDX-License-Identifier: BSD-3-Clause
/* RISC-V's registers: the privileged specification, with Sscofpmf. */
#include <string.h>

#include "pmuctr/layout.h"

#define BIT(n) (1ULL << (n))

#define FIRST_GENERAL 3
#define NOT_FIRMWARE BIT(62)
#define NOT_KERNEL BIT(61)
#define NOT_USER BIT(60)
#define NOT_GUESTS (BIT(59) | BIT(58))

static const struct field select_fields[] = {
	{ 62, 62, "MINH", "do not count in the firmware (M-mode)" },
	{ 61, 61, "SINH", "do not count in kernel mode (S-mode)" },
	{ 60, 60, "UINH", "do not count in user mode (U-mode)" },
	{ 59, 59, "VSINH", "do not count in a guest's kernel" },
	{ 58, 58, "VUINH", "do not count in a guest's user mode" },
	{ 56, 56, "SBI", "pmuctr's mark: the firmware translates the event" },
	{ 47, 0, "EVENT", "which event" },
	{}
};

/* A core without Sscofpmf has no filters, and cycle and instret no register. */
static struct selector encode(const struct pmuctr_kind *kind,
			      const struct pmuctr_event *event)
{
	uint64_t value = event->code | NOT_FIRMWARE;

	if (event->counter >= PMUCTR_FIXED)
		return (struct selector){};
	if (kind->version)
		value |= NOT_GUESTS |
			 (event->flags & PMUCTR_EVENT_USER ? 0 : NOT_USER) |
			 (event->flags & PMUCTR_EVENT_KERNEL ? 0 : NOT_KERNEL);
	return (struct selector){ "mhpmevent<n+3>", select_fields, value };
}

static uint64_t counters_in(uint64_t value)
{
	return (uint32_t)value >> FIRST_GENERAL |
	       (value & (BIT(FIRST_GENERAL) - 1)) << PMUCTR_FIXED;
}

static bool enables(const struct pmuctr_register *live, int counter)
{
	return strstr(live->name, "mcountinhibit") &&
	       !(counters_in(live->value) >> counter & 1);
}

const struct family riscv_family = {
	.encode = encode,
	.enables = enables,
	.counters_in = counters_in,
	.dedicated = { [0] = "cycle", [2] = "instret" },
};
