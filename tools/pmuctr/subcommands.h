/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef TOOLS_SUBCOMMANDS_H
#define TOOLS_SUBCOMMANDS_H

#include "common/cli.h"

extern const struct command pmuctr;

extern const struct command pmuctr_diff;
extern const struct command pmuctr_doctor;
extern const struct command pmuctr_explain;
extern const struct command pmuctr_list;
extern const struct command pmuctr_record;
extern const struct command pmuctr_regs;
extern const struct command pmuctr_report;
extern const struct command pmuctr_stat;

#endif
