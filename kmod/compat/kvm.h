/* SPDX-License-Identifier: GPL-2.0 */
/* KVM declares its entry and exit tracepoints in no header that we can see. */
#ifndef PMUCTR_COMPAT_KVM_H
#define PMUCTR_COMPAT_KVM_H

#include "kernel_features.h"

struct kvm_vcpu;

/* Control-flow integrity makes a probe of the wrong type fatal. */
#if defined(CONFIG_ARM64)
#define ENTRY_PROBE_ARGUMENTS unsigned long guest_pc
#elif defined(HAVE_KVM_IMMEDIATE_EXIT)
#define ENTRY_PROBE_ARGUMENTS struct kvm_vcpu *vcpu, bool immediate_exit
#else
#define ENTRY_PROBE_ARGUMENTS struct kvm_vcpu *vcpu
#endif

#endif
