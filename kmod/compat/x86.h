/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_X86_H
#define PMUCTR_COMPAT_X86_H

#include <linux/mmu_context.h>
#include <linux/smp.h>
#include <asm/msr.h>
#include <asm/tlbflush.h>

#include "kernel_features.h"

#ifdef HAVE_CPUID_API
#include <asm/cpuid/api.h>
#endif

#ifndef HAVE_MSRQ
#define rdmsrq_safe rdmsrl_safe
#define wrmsrq_safe wrmsrl_safe
#define native_wrmsrq native_wrmsrl
#endif

static inline void leave_lazy_mm(void)
{
#ifdef HAVE_LEAVE_MM_VOID
	leave_mm();
#else
	leave_mm(smp_processor_id());
#endif
}

/* Where CR4 is closed to modules, only a change of mm can alter CR4.PCE. */
#ifdef HAVE_CR4_UPDATE
#define CAN_UPDATE_CR4 true
#else
#define CAN_UPDATE_CR4 false
#endif

#endif
