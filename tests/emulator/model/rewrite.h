/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMU_REWRITE_H
#define PMU_REWRITE_H

#include "exec/cpu-common.h"

void rewrite_before_translation(ram_addr_t address);
void rewrite_before_store(CPUState *cs, ram_addr_t address, unsigned int size);
void rewrite_after_unwatching(CPUState *cs, ram_addr_t address);

#endif
