/* SPDX-License-Identifier: BSD-3-Clause */
/* Where the running kernel has its modules. */
#ifndef TOOLS_SAMPLES_MODULES_H
#define TOOLS_SAMPLES_MODULES_H

#include <stdint.h>

struct kernel_module {
	uint64_t start, size;
	const char *name;
};

/* Those whose address we may see, in rising order. One with no name ends them. */
const struct kernel_module *kernel_modules(void);

#endif
