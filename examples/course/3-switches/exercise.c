// SPDX-License-Identifier: BSD-3-Clause
/* Use load_sequence() to notice a switch between the two loads. */
#include "../exercises.h"

int64_t read_safely(void)
{
	uint64_t offset = load_offset();

	return (int64_t)offset + load_counter();
}
