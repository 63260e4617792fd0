/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The library's only way to the module. The process has one descriptor, which
 * is opened again after a fork, or when the program has closed it.
 *
 * Calls on a context that is already open take no lock and allocate nothing,
 * so a signal handler may make them.
 */
#pragma once

#include <linux/pmuctr.h>
#include <linux/pmuctr_energy.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* A context of the module. All zero while there is none; may be copied. */
struct pc_context {
	uint32_t id;
	/* Which opening of the device it belongs to, from 1. */
	uint32_t opening;
	/* Only for PMUCTR_TARGET_SELF. */
	const volatile struct pmuctr_page *page;
};

/* What the machine offers, or NULL while the component is disabled. */
const struct pmuctr_info *pc_driver_info(void);

/* Why it is disabled, with the cure, or ""; and PAPI's code for that, or 0. */
const char *pc_driver_disabled_reason(int *code);

/* The PMUCTR_INFO_* flags under the caller's present credentials. */
uint32_t pc_driver_flags(void);

/* The open device, or a negative errno. For pmuctr record, which maps its rings. */
int pc_driver_descriptor(void);

/* With PMUCTR_INFO_FIT. If the module cannot tell now, all general counters. */
uint64_t pc_driver_fit(unsigned int kind, uint64_t code);

/*
 * These return 0 or a negative errno, and record nothing: the caller may have
 * a way out. EBADF means that the context went with its descriptor.
 */
int pc_driver_configure(const struct pc_context *context,
			struct pmuctr_config *config);
int pc_driver_read(const struct pc_context *context, uint32_t task,
		   struct pmuctr_counts *counts);
/* Of all tasks, with the first @length elements of the ledger. It may @stop. */
int pc_driver_read_all(const struct pc_context *context, bool stop,
		       struct pmuctr_counts *counts, uint64_t *ledger,
		       uint32_t length);
int pc_driver_pace(const struct pc_context *context, uint32_t flags);

/*
 * The same for the meters of energy. A @hold is a context with no number.
 * ENXIO means that the device cannot be opened.
 */
int pc_driver_describe_meter(struct pmuctr_energy *meter);
int pc_driver_hold_meters(struct pc_context *hold);
int pc_driver_read_meter(const struct pc_context *hold,
			 struct pmuctr_energy *meter);
void pc_driver_release_meters(struct pc_context *hold);

/* Records such an errno as PAPI's code, with cause and cure; returns that. */
int pc_driver_fail(int error) __attribute__((cold));

/* The same for an errno of pc_driver_configure(). */
int pc_driver_fail_config(int error, const struct pmuctr_config *config)
	__attribute__((cold));

/* Returns PAPI's code. It supplies the proof, and maps the page, if any. */
int pc_driver_open(struct pc_context *context, struct pmuctr_open target);
void pc_driver_close(struct pc_context *context);

/* Whether the context is open, and its descriptor still is. */
bool pc_driver_reaches(const struct pc_context *context);

/* A test that costs nothing, but may say no when the answer is yes. */
static inline bool pc_driver_surely_reaches(const struct pc_context *context)
{
	return context->page && !context->page->closed;
}

/* From proof.c: opens @target->proof for another process; PAPI's code. */
int pc_driver_prove(struct pmuctr_open *target);

/* From explain.c: why open() failed. Fills @text, returns PAPI's code. */
int pc_driver_explain_open(int error, char *text, size_t size);

/* From explain.c: records why PMUCTR_IOC_OPEN failed, returns PAPI's code. */
int pc_driver_fail_target(int error, const struct pmuctr_open *request);

/* From the architecture's obstacle.c: why the module cannot load, or NULL. */
const char *pc_arch_obstacle(void);
/* Likewise: what starts the kernel's own driver, if the module borrows from it. */
const char *pc_arch_driver_initcalls(void);

/*
 * From shortfall.c: PAPI_OK, or PAPI_ECLOST with the reason if @counts are
 * short. That includes time on a kind of CPU outside the bits of @kinds, beyond
 * the times in @since, which is NULL for zeros.
 */
int pc_driver_check_counts(const struct pmuctr_counts *counts,
			   unsigned int kinds, const uint64_t *since);

/* Init fails only for lack of memory: without a module it disables itself. */
int pc_driver_init(bool wanted);
void pc_driver_shutdown(void);
/* Gives up the descriptor and all of its contexts, as after a fork. */
void pc_driver_forget(void);

#pragma GCC visibility pop
