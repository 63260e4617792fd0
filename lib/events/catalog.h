/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Processors and their events, in more detail than papi.h has. All calls but
 * pc_cpu_at() and pc_select_cpu() need PAPI_library_init() first.
 */
#pragma once

#include <stddef.h>

#include "events/event.h"

enum pc_arch {
	PC_ARCH_UNKNOWN,
	PC_ARCH_X86,
	PC_ARCH_ARM64,
	PC_ARCH_RISCV,
};

static inline enum pc_arch pc_arch_of(enum pmuctr_vendor vendor)
{
	switch (vendor) {
	case PMUCTR_VENDOR_INTEL:
	case PMUCTR_VENDOR_AMD:
		return PC_ARCH_X86;
	case PMUCTR_VENDOR_ARM:
		return PC_ARCH_ARM64;
	case PMUCTR_VENDOR_RISCV:
		return PC_ARCH_RISCV;
	}
	return PC_ARCH_UNKNOWN;
}

/* A processor that can be chosen by name. */
struct pc_cpu {
	const char *name; /* "skx" */
	const char *title; /* "Intel Skylake-SP and Cascade Lake" */
	enum pmuctr_vendor vendor;
};

/* The nth of them, of any architecture, or NULL past the last. */
const struct pc_cpu *pc_cpu_at(unsigned int index);

/*
 * From now on every call about events, public or not, answers for the named
 * processor, with or without a module; "a72+a53" names a big.LITTLE machine.
 * Codes and events from before are void, and nothing may be counted afterwards.
 * For an unknown name it records PAPI_EINVAL, with the names that there are.
 */
int pc_select_cpu(const char *name);

/* This machine or the chosen one; NULL, with no module, if it is unknown. */
const struct pc_cpu *pc_current_cpu(void);

/* Its PMU; NULL if there is no module and no processor was chosen. */
const struct pmuctr_info *pc_current_pmu(void);

/* The name of a kind of CPU: "skx", or "adl_glc" and "adl_grt". */
const char *pc_kind_name(unsigned int kind);

/* No string is NULL; one may be empty. */
struct pc_term_text {
	const char *name; /* as a native event */
	const char *description;
	const char *source; /* where the encoding comes from */
	const char *note; /* speculation, errata */
};

/* About event->terms[@index], which has the encoding and the counters. */
const struct pc_term_text *pc_term_text(const struct pc_event *event,
					unsigned int index);

/* Writes the formula in infix form, over the names of the terms. */
void pc_event_formula(const struct pc_event *event, char *text, size_t size);

/* Whether an event is refused for its masks or modifiers, on any processor. */
bool pc_event_is_mistaken(int code);

/*
 * Whether @name is that of an event, countable here or not, and not mistaken.
 * Records no error, and so spends no time on the nearest names.
 */
bool pc_name_is_sound(const char *name);

/* Whether perf's tables have the native event @name for any core that we know. */
bool pc_some_core_has(const char *name);

/*
 * Writes up to three known names that are near @name, the nearest first, as
 * "A, B or C", and returns how many. After a failed PAPI_event_name_to_code()
 * or pc_event_resolve(), pmuctr_last_error() already has them, or the reason
 * why the event is not offered.
 */
unsigned int pc_nearest_names(const char *name, char *text, size_t size);
