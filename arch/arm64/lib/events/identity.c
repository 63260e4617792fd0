// SPDX-License-Identifier: BSD-3-Clause
/* Identifies an Arm core for presets/cpus.txt. */
#include "events/machine.h"

/* From MIDR_EL1, without the variant and the revision. */
uint32_t pc_arch_cpu_id(const struct pmuctr_kind *kind)
{
	uint32_t implementer = kind->id >> 24, part = kind->id >> 4 & 0xfff;

	return implementer << 12 | part;
}
