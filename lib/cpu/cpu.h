/* SPDX-License-Identifier: BSD-3-Clause */
/* All that the layers above know of the processor's component. */
#pragma once

#include "set/component.h"

extern const struct pc_component pc_cpu_component;
