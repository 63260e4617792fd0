/* SPDX-License-Identifier: BSD-3-Clause */
/* All that the layers above know of the processor's component. */
#pragma once

#include <stdatomic.h>

#include "set/component.h"

extern const struct pc_component pc_cpu_component;

/* The option PAPI_DEF_MPX_NS. */
extern atomic_int pc_default_turn_ns;
