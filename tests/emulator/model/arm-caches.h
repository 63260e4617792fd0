/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMU_ARM_CACHES_H
#define PMU_ARM_CACHES_H

#include "pmu/caches.h"

/* Chooses the kind of core by its MIDR. */
bool arm_caches_realize(ARMCPU *cpu, Error **errp);
/* Returns NULL without caches, or for an event that is not theirs. */
const struct measure *arm_measure(uint16_t event);

#endif
