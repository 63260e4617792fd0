/* SPDX-License-Identifier: GPL-2.0 */
/* What the rest of the module calls in this folder. */
#ifndef PMUCTR_KERNEL_KERNEL_H
#define PMUCTR_KERNEL_KERNEL_H

#include <linux/compiler_types.h>

struct pmuctr_cpu;
struct pmuctr_session;
struct pmuctr_slot;

/* For a mirrored slot that starts or halts, while its counters are stopped. */
void pmuctr_mirror_start(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot);
void pmuctr_mirror_stop(struct pmuctr_cpu *cpu, struct pmuctr_slot *slot);

/* Late, as clients may open sets from then on. */
int pmuctr_sets_init(void);
void pmuctr_sets_exit(void);

/* After pmuctr_cpus_init(), so that a new CPU counts before it is calibrated. */
int pmuctr_surveys_init(void);
void pmuctr_surveys_exit(void);

/* Gives ENOTTY for a request that is not of <linux/pmuctr_survey.h>. */
int pmuctr_survey_ioctl(struct pmuctr_session *session, unsigned int request,
			void __user *argument);
/* At the end of a session, with no lock held. */
void pmuctr_survey_release(struct pmuctr_session *session);

#endif
