// SPDX-License-Identifier: BSD-3-Clause
/* Make this agree with the kernel. Mind the sign of the hardware counter. */
#include "../exercises.h"

int64_t count_from(uint64_t offset, uint32_t hardware)
{
	return hardware;
}
