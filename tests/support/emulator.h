/* SPDX-License-Identifier: GPL-2.0 */
/* What a test can ask of the project's emulator; see docs/emulator.md. */
#ifndef SUPPORT_EMULATOR_H
#define SUPPORT_EMULATOR_H

#include <stdbool.h>
#include <stdint.h>

/* Whether QEMU's -cpu has this model or NAME=VALUE, spelt as it was given. */
bool emulator_has(const char *option);

/* Adds @events to each of this CPU's counters that count user mode just now. */
void emulator_leap(uint64_t events);

/*
 * Stays in user mode for about that long, at little cost to the host.  Returns
 * the instructions of its loop.  Not on parallel CPUs.
 */
uint64_t emulator_stall_ms(unsigned int milliseconds);

/* Reads and writes of the PMU's registers, on all CPUs, modulo 2^32. */
uint32_t emulator_register_accesses(void);
/* Likewise the calls of the SBI's PMU extension, which only RISC-V makes. */
uint32_t emulator_firmware_calls(void);

/* The first eight are slots of the pipeline, and add up to all of them. */
enum truth {
	TRUTH_LIGHT,
	TRUTH_HEAVY,
	TRUTH_MISPREDICTS,
	TRUTH_CLEARS,
	TRUTH_FETCH_LATENCY,
	TRUTH_FETCH_BANDWIDTH,
	TRUTH_MEMORY,
	TRUTH_CORE,
	TRUTH_LINES_READ,
	TRUTH_LINES_WRITTEN,
};

/* Only with caches.  The model's own account of this CPU's user mode so far. */
uint64_t emulator_truth(enum truth truth);

/* Only on x86.  An NMI on this CPU, for which no device gives a reason. */
void emulator_raise_nmi(void);
/* Only on x86.  From now on each @nth overflow interrupt is lost; 0 for none. */
void emulator_drop_interrupts(unsigned int nth);
/* Only on x86.  This CPU's core uses that much at once, and so does its DRAM. */
void emulator_use_energy(uint64_t microjoules);

#endif
