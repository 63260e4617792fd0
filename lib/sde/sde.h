/* SPDX-License-Identifier: BSD-3-Clause */
/* All that the layers above know of the component of software-defined events. */
#pragma once

#include "set/component.h"

extern const struct pc_component pc_sde_component;

/*
 * Loads the shared library @path, and calls its papi_sde_hook_list_events(), so
 * that it registers its events. Returns PAPI's code.
 */
int pc_sde_list_file(const char *path);
