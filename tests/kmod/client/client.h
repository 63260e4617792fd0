/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLIENT_CLIENT_H
#define CLIENT_CLIENT_H

#include <linux/pmuctr_kernel.h>

#include "call.h"

/* Exactly 1 + 3 * @passes instructions, of which @passes are branches. */
#ifdef CONFIG_X86_64
#define LOOP(passes)                                            \
	asm volatile("mov %0, %%eax\n1: nop\ndec %%eax\njnz 1b" \
		     :                                          \
		     : "i"(passes)                              \
		     : "eax", "cc", "memory")
#elif defined(CONFIG_RISCV)
/*
 * li would take two instructions for a large count, so this counts in 4096s.
 * After an odd number of short instructions, the end would be padded with a nop.
 */
#define LOOP(passes)                                                \
	asm volatile(".option push\n.option norvc\n"                \
		     "lui t0, %0\n1: addi t0, t0, -2048\n"          \
		     "addi t0, t0, -2048\nbnez t0, 1b\n.option pop" \
		     :                                              \
		     : "i"(passes)                                  \
		     : "t0", "memory")
#else
#define LOOP(passes)                                                \
	asm volatile("mov x9, %0\n1: nop\nsubs x9, x9, #1\nb.ne 1b" \
		     :                                              \
		     : "i"(passes)                                  \
		     : "x9", "cc", "memory")
#endif

#define TEN() LOOP(3)
#define TEN_THOUSAND() LOOP(3333)

typedef int client_job(s64 argument, s64 *result);

/* regions.c */
client_job job_storm, job_ten, job_ten_masked, job_nest, job_long, job_sleep,
	job_softirq, job_unended, job_unpaired, job_names, job_function,
	job_recurse, job_jump;

/* sets.c */
client_job job_open, job_open_task, job_open_named, job_close, job_read,
	job_fetch, job_difference, job_watch, job_doze, job_tally;

enum watcher {
	IN_SWITCH,
	IN_INTERRUPT,
	IN_NMI,
	WATCHERS
};

/* In any context: reads the set, if it is being watched, and checks it. */
void watch_set(enum watcher watcher);

/* nmi.c */
client_job job_nmis;

#endif
