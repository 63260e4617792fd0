/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests run on.  scripts/vm says so in the environment. */
#ifndef SUPPORT_MACHINE_H
#define SUPPORT_MACHINE_H

#include <stdbool.h>

/* scripts/vm's name for the machine, such as "amd-v2", or "hardware". */
const char *machine_name(void);

bool machine_is_x86(void);

/* In a guest of scripts/vm, where a test may do what it likes. */
bool machine_is_emulated(void);
bool kernel_is_preempt_rt(void);

/* On Debian's own QEMU, which counts only instructions and cycles. */
bool machine_is_stock(void);

/* Emulated CPUs that truly run at once: a nanosecond is no instruction. */
bool machine_is_parallel(void);

/* Emulated CPUs with different PMUs. */
bool machine_has_unlike_cpus(void);

/* Emulated CPUs that are threads of one core. */
bool machine_has_smt(void);

/* Emulated CPUs with caches, TLBs and a predictor, whose misses take cycles. */
bool machine_has_caches(void);

/* A kernel with every checker on, which is some forty times slower. */
bool machine_has_debug_kernel(void);

/* How many events may pass between an overflow and its interrupt. */
unsigned int machine_skid(void);

/* How many CPUs this process could use when it started. */
int machine_cpu_count(void);

/* The number of one of those CPUs; @index wraps around. */
int machine_cpu(int index);

#endif
