// SPDX-License-Identifier: BSD-3-Clause
#include "base/local.h"

struct pc_idle_view pc_idle __attribute__((aligned(64)));

__thread struct pc_local pc_local = { .view = &pc_idle.view };

extern __thread volatile struct pmuctr_view *pmuctr_view_1
	__attribute__((alias("pc_local")));
