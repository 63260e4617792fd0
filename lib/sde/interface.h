/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The private interface of libsde to libpapi. Neither links the other. The
 * number in its symbol must rise with any change here.
 */
#pragma once

#include <sde_lib.h>
#include <stdbool.h>

#include "set/component.h"

#define PC_SDE_SONAME "libsde.so.1"
#define PC_SDE_SYMBOL "pmuctr_sde_1"

/* One name. It is never freed, and needs not be registered. */
struct sde_counter;

/* Where the counters stood for one set. libsde's; all zero to begin with. */
struct sde_bases {
	struct sde_base *items;
	size_t count;
};

enum sde_action {
	SDE_START, /* no values */
	SDE_READ,
	SDE_RESET, /* reads too, unless there is no array for the values */
	SDE_TOTALS,
	SDE_WRITE,
	SDE_STOP, /* reads too */
};

struct sde_request {
	enum sde_action action;
	struct sde_bases *bases;
	struct sde_counter *const *counters;
	int count;
	long long *values;
};

struct sde_interface {
	/* The counter called LIBRARY::NAME. NULL is lack of memory. */
	struct sde_counter *(*find)(const char *name);
	/* The first that is registered, or the one @after; or NULL. */
	struct sde_counter *(*next)(const struct sde_counter *after);
	const char *(*name)(const struct sde_counter *counter);
	unsigned int (*nature)(const struct sde_counter *counter);
	void (*describe)(const struct sde_counter *counter, char *text,
			 size_t size);
	/*
	 * Gives PAPI_OK, _ENOMEM, _ECLOST if a counter went with its library, or
	 * _EISRUN in a signal handler that has interrupted libsde.
	 */
	int (*serve)(const struct sde_request *request);
	/* The same for SDE_READ, and quicker. */
	int (*read)(struct sde_counter *const *counters, long long *values,
		    int count, struct sde_bases *bases);
	/* From now on, papi_sde_inc_counter() on @counter calls @hook. */
	void (*watch)(struct sde_counter *counter, void (*hook)(void *pc));
	void (*fill_table)(papi_sde_fptr_struct_t *table);
};

extern const struct sde_interface pmuctr_sde_1
	__attribute__((visibility("default")));
