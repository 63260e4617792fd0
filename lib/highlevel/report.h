/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef PC_HL_REPORT_H
#define PC_HL_REPORT_H

#include <stdio.h>

#include "highlevel/log.h"

/* Writes every ended region as JSON. The caller checks @out for errors. */
void pc_hl_write_report(FILE *out, const struct pc_hl_settings *settings,
			struct pc_hl_log *logs);

#endif
