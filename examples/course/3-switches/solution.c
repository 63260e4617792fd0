// SPDX-License-Identifier: BSD-3-Clause
#include "../exercises.h"

int64_t read_safely(void)
{
	uint32_t sequence;
	int64_t count;

	do {
		sequence = load_sequence();
		count = (int64_t)load_offset();
		count += load_counter();
	} while (load_sequence() != sequence);
	return count;
}
