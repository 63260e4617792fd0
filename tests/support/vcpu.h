/* SPDX-License-Identifier: GPL-2.0 */
/* A KVM guest of one vCPU, whose only program is a loop. */
#ifndef SUPPORT_VCPU_H
#define SUPPORT_VCPU_H

#include <stdbool.h>
#include <stdint.h>

struct vcpu {
	int machine, descriptor;
	struct kvm_run *run;
	volatile uint32_t *passes;
};

bool kvm_is_available(void);
/* Whether the PMU can leave a guest out of a count. */
bool pmu_filters_guests(void);

/* Returns 0, or the errno with which KVM refused the vCPU. */
int try_create_vcpu(struct vcpu *vcpu);
void destroy_vcpu(struct vcpu *vcpu);

/*
 * The guest runs workload_spin(@passes): on x86 in its kernel mode, and on Arm
 * once in each mode.
 */
void run_vcpu(struct vcpu *vcpu, uint32_t passes);

#endif
