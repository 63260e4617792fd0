/* SPDX-License-Identifier: GPL-2.0 */
/* Timing in a module, where a nanosecond is an instruction too. */
#ifndef BENCH_KERNEL_MEASURE_H
#define BENCH_KERNEL_MEASURE_H

#include <linux/ktime.h>
#include <linux/module.h>

#define BATCHES 11
#define TIMES 1000

/* Of one operation with its loop, in the least of the batches. */
static inline unsigned long measure(void (*loop)(unsigned int times))
{
	u64 least = U64_MAX;
	unsigned int batch;

	for (batch = 0; batch < BATCHES; batch++) {
		u64 began = ktime_get_ns();

		loop(TIMES);
		least = min(least, ktime_get_ns() - began);
	}
	return DIV_ROUND_CLOSEST(least, TIMES);
}

static void __exit unload(void)
{
}

module_exit(unload);
MODULE_DESCRIPTION("A case of pmuctr's benchmark");
MODULE_LICENSE("GPL");

#endif
