// SPDX-License-Identifier: BSD-3-Clause
/* Identifies an x86 processor for presets/cpus.txt. */
#include <cpuid.h>

#include "events/machine.h"

/* All kinds of a hybrid part have the same family and model. */
uint32_t pc_arch_cpu_id(const struct pmuctr_kind *kind)
{
	unsigned int eax, ebx, ecx, edx, family, model;

	__cpuid(1, eax, ebx, ecx, edx);
	family = eax >> 8 & 0xf;
	model = eax >> 4 & 0xf;
	if (family == 0xf)
		family += eax >> 20 & 0xff;
	if (family >= 6)
		model |= eax >> 12 & 0xf0;
	return family << 12 | model << 4 | (eax & 0xf);
}
