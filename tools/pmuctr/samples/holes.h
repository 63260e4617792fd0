/* SPDX-License-Identifier: BSD-3-Clause */
/* Samples that were never taken, which the recorder and each report tell of. */
#ifndef TOOLS_SAMPLES_HOLES_H
#define TOOLS_SAMPLES_HOLES_H

#include <linux/pmuctr.h>

#include "pmuctr/samples/format.h"

#define CLOCK_NAME "task-clock"
#define CAUSES_OF_HOLES \
	(PMUCTR_STATUS_WAITED | PMUCTR_STATUS_REVOKED | PMUCTR_STATUS_MISSED)

void tell_of_holes(const struct holes *holes);

#endif
