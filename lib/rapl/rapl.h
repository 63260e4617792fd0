/* SPDX-License-Identifier: BSD-3-Clause */
/* All that the layers above know of the component of energy. */
#pragma once

#include "set/component.h"

extern const struct pc_component pc_rapl_component;
