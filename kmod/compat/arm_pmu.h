/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_ARM_PMU_H
#define PMUCTR_COMPAT_ARM_PMU_H

#include "kernel_features.h"

/* Has the kernel a driver for Arm's PMU, with the structures that we know? */
#ifdef HAVE_ARM_PMU
#define CAN_BORROW_ARM_PMU

#include <linux/perf/arm_pmu.h>
#endif

#endif
