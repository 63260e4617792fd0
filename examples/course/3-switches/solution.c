// SPDX-License-Identifier: BSD-3-Clause
#include "../exercises.h"

int64_t read_safely(void)
{
	for (int attempt = 0; attempt < 4; attempt++) {
		uint32_t sequence = load_sequence();
		int64_t count = load_offset();

		count += load_counter();
		if (load_sequence() == sequence)
			return count;
	}
	return ask_the_kernel();
}
