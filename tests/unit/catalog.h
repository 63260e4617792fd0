/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of lib/events share. */
#ifndef UNIT_CATALOG_H
#define UNIT_CATALOG_H

#include <pmuctr.h>

#include "events/catalog.h"

/* Starts the library on a processor of this name, or aborts. */
void use_cpu(const char *name);

/* NULL if it cannot be counted. */
const struct pc_event *event_named(const char *name);

/* Its formula; or the error. The text lasts until the next call. */
const char *formula_of(const char *name);

/* Whether the last error has this in it; prints it if not. */
bool error_has(const char *text);

/* Whether the name is refused with this in the reason. */
bool is_refused(const char *name, const char *text);

/* A temporary file with these bytes. There is one, and each call rewrites it. */
const char *file_of(const void *bytes, size_t size);

/* Gives the library a file with this text; returns PAPI's code. */
int load_events(const char *text);

/* The same numbers on every run, unless PMUCTR_SEED gives another seed. */
unsigned int draw(unsigned int limit);

/* libpfm4 has only the tables of the architecture that it is built for. */
#ifdef __x86_64__
#define REQUIRE_X86_TABLES() (void)0
#else
#define REQUIRE_X86_TABLES() REQUIRE(false, "libpfm4 for x86")
#endif

#endif
