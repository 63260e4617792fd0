/* SPDX-License-Identifier: GPL-2.0 */
/* The back end's part of a CPU's state; see cpu.h. */
#ifndef PMUCTR_STATE_H
#define PMUCTR_STATE_H

#include <linux/types.h>

struct pmuctr_arch_counter {
	u64 flip; /* as in &struct pmuctr_origin */
};

struct pmuctr_arch_cpu {
};

#endif
