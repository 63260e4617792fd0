// SPDX-License-Identifier: GPL-2.0
#include "workloads.h"

/* NOLINTNEXTLINE(misc-no-recursion) */
__attribute__((noinline)) void workload_nested(unsigned int depth,
					       uint64_t passes, void **returns)
{
	/* Asking for it makes the function keep a frame pointer. */
	void *frame = __builtin_frame_address(0);

	returns[depth - 1] = __builtin_return_address(0);
	if (depth > 1)
		workload_nested(depth - 1, passes, returns);
	else
		workload_spin(passes);
	/* Neither call is the last thing that it does, or it would be a jump. */
	__asm__ volatile("" : : "r"(frame));
}
