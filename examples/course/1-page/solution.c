// SPDX-License-Identifier: BSD-3-Clause
#include "../exercises.h"

int64_t count_from(uint64_t offset, uint32_t hardware)
{
	/* Without the inner cast, the result would be 2^32 too high. */
	return (int64_t)offset + (int32_t)hardware;
}
