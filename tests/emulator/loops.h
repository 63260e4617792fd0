/* SPDX-License-Identifier: GPL-2.0 */
/* Loops of known count. Each takes the number of passes. */
#ifndef EMULATOR_LOOPS_H
#define EMULATOR_LOOPS_H

#include <sys/mman.h>
#include <sys/syscall.h>

#define STRINGIFY(x) #x
#define NUMBER(x) STRINGIFY(x)

struct loop {
	void (*run)(long passes);
	/* Instructions, cycles, branches, taken branches, loads, stores. */
	int per_pass[6];
};

#define HIDDEN __attribute__((visibility("hidden")))

HIDDEN void run_plain(long passes);
HIDDEN void run_mixed(long passes);
HIDDEN void run_special(long passes);
HIDDEN void run_faulting(long passes);
HIDDEN extern const char run_plain_end[];

/* A whole 32-bit program. Its last four bytes are the number of passes. */
HIDDEN extern const char program32[], program32_end[];

/* run_faulting discards its page and so takes a fault in each pass. */
asm(".pushsection .bss\n"
    ".balign 65536\n"
    "discarded: .skip 65536\n"
    "scratch: .skip 1024\n"
    ".popsection");

#ifdef __x86_64__
#include "loops-x86_64.h"
#elif defined(__riscv)
#include "loops-riscv64.h"
#else
#include "loops-arm64.h"
#endif

static const struct loop plain_loop = { run_plain, { 2, 2, 1, 1, 0, 0 } };

#endif
