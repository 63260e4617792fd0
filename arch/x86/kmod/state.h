/* SPDX-License-Identifier: GPL-2.0 */
/* The back end's part of a CPU's state; see cpu.h. */
#ifndef PMUCTR_STATE_H
#define PMUCTR_STATE_H

struct pmuctr_arch_counter {
};
struct pmuctr_arch_cpu {
};

#endif
