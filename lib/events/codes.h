/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Every event that has a code. Unless it says otherwise, a function here needs
 * the library lock, and returns errors without recording them.
 */
#pragma once

#include <stdatomic.h>

#include "events/entry.h"

/* True between init and shutdown. Reading it needs no lock. */
extern atomic_bool pc_events_ready;

/* Why there is no PMU; and a call, needing no lock, that records that. */
extern const char *pc_why_no_pmu;
int pc_fail_no_pmu(void);

/*
 * The entry of a code, whether it can be counted or not. Takes the lock itself,
 * and only for a preset's first use. PAPI_EINVAL, PAPI_ENOEVNT or PAPI_ENOMEM.
 */
int pc_entry_with_code(int code, struct pc_entry **entry);

/* The same for a name of any sort; see pc_native_build() for @why. */
int pc_entry_named(const char *name, struct pc_entry **entry, const char **why);
int pc_native_named(const char *name, struct pc_entry **entry,
		    const char **why);

/*
 * Gives the entry of an event file the code of its name, or a new one, and
 * keeps it until shutdown. PAPI_ECOUNT leaves it to the caller.
 */
int pc_define(struct pc_entry *entry);

/* From now until shutdown, only event files define presets. */
void pc_withdraw_presets(void);
bool pc_preset_is_built_in(unsigned int index);

/* These free the entries of event files, and those of the machine. */
void pc_codes_forget_definitions(void);
void pc_codes_forget_machine(void);

/* From file.c, for init and shutdown. */
void pc_files_from_environment(void);
void pc_files_forget(void);
