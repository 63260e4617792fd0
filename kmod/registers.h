/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_REGISTERS_H
#define PMUCTR_REGISTERS_H

#include "pmu.h"

int pmuctr_registers_read(unsigned int cpu, struct pmuctr_dump *dump);

#endif
