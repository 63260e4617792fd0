/* SPDX-License-Identifier: GPL-2.0 */
/* This machine's PMU: what it offers, its event codes, its raw counters. */
#ifndef KMOD_PMU_H
#define KMOD_PMU_H

#include <linux/pmuctr.h>

#include "tolerance.h"

/* What the module said when it was first asked. */
const struct pmuctr_info *pmu_info(void);
bool pmu_is_leased(void);
unsigned int kind_of_cpu(int index);
__u8 all_kinds(void);

/* The counters that every kind has, and how many of them are general. */
uint64_t common_counters(void);
int general_counters(void);

/* Only with PMUCTR_INFO_FIT. */
uint64_t counters_that_take(uint64_t code);
bool has_event(enum count_type type);
/* In user mode, on every kind. */
struct pmuctr_event general_event(enum count_type type, int counter);
/* The dedicated counter for that type, or -1. */
int dedicated_counter(enum count_type type);
struct pmuctr_event dedicated_event(int counter);

/* Instructions, or cycles where there is nothing else. */
enum count_type usual_type(void);
struct pmuctr_event usual_event(int counter);

/* The fence, then mrs, or rdpmc with bit 47 extended. */
uint64_t read_counter(int counter);
/* Returns false if that faults.  One thread at a time may call it. */
bool try_read_counter(int counter, uint64_t *value);

/* rdtsc or CNTVCT_EL0. */
uint64_t read_ticks(void);

/* The header's two formulas, for use between two looks at the sequence. */
uint64_t count_from(const volatile struct pmuctr_origin *origin, int counter);
uint64_t time_from(const volatile struct pmuctr_page *page);

#endif
