/* SPDX-License-Identifier: BSD-3-Clause */
/* Where the report goes. Both functions tell of their failures on stderr. */
#ifndef PC_HL_OUTPUT_H
#define PC_HL_OUTPUT_H

#include "highlevel/log.h"

/* At the first region, so that a bad directory shows before a long run. */
void pc_hl_prepare_output(const struct pc_hl_settings *settings);

void pc_hl_output(const struct pc_hl_settings *settings,
		  struct pc_hl_log *logs);

#endif
