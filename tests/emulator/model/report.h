/* SPDX-License-Identifier: GPL-2.0 */
/* How often each PMU register was accessed, on all CPUs together. */
#ifndef PMU_REPORT_H
#define PMU_REPORT_H

#include "qom/object.h"

enum access {
	ACCESS_READ,
	ACCESS_WRITE,
	ACCESS_RDPMC,
	ACCESS_KINDS
};

/* No register has this number; it stands for all of them. */
#define REPORT_ALL 0

/* @name, if not NULL, is shown in place of the number. */
void report_access(uint32_t reg, const char *name, enum access kind);
uint64_t report_count(uint32_t reg, enum access kind);
void report_add_property(Object *cpu);

#endif
