// SPDX-License-Identifier: BSD-3-Clause
/* Identifies a RISC-V core for presets/cpus.txt. */
#include "events/machine.h"

uint32_t pc_arch_cpu_id(const struct pmuctr_kind *kind)
{
	return kind->id;
}
