/* SPDX-License-Identifier: BSD-3-Clause */
/* All that the layers above know of the component of software-defined events. */
#pragma once

#include <sde_lib.h>

#include "sde/handover.h"
#include "set/component.h"

extern const struct pc_component pc_sde_component;

/* For a library's listing hook: loads libsde, and gives its functions. */
int pc_sde_fill_table(papi_sde_fptr_struct_t *table);
