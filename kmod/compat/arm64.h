/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_ARM64_H
#define PMUCTR_COMPAT_ARM64_H

#include "kernel_features.h"

/* Does it save and restore the register even without perf's PMU driver? */
#ifdef HAVE_SYSTEM_SUPPORTS_PMUV3
#define KVM_SWITCHES_PMUSERENR \
	(IS_ENABLED(CONFIG_KVM) && IS_ENABLED(CONFIG_HW_PERF_EVENTS))
#else
#define KVM_SWITCHES_PMUSERENR false
#endif

#endif
