// SPDX-License-Identifier: GPL-2.0
/* What a read and a region cost inside the kernel. The results are parameters. */
#include <linux/pmuctr_kernel.h>

#include "measure.h"

static unsigned long read, region;
module_param(read, ulong, 0444);
module_param(region, ulong, 0444);

static struct pmuctr_kernel_set *set;
static u64 values[2];

static noinline void reads(unsigned int times)
{
	const struct pmuctr_kernel_set *ours = set;

	do
		pmuctr_kernel_read(ours, values, 2);
	while (--times);
}

static noinline void regions(unsigned int times)
{
	PMUCTR_KERNEL_EXECUTION(execution);

	do {
		pmuctr_kernel_begin(&execution, "empty");
		pmuctr_kernel_end(&execution);
	} while (--times);
}

static noinline void nothing(unsigned int times)
{
	do
		barrier();
	while (--times);
}

static int __init load(void)
{
	static const struct pmuctr_kernel_event events[] = {
		{ PMUCTR_KERNEL_INSTRUCTIONS },
		{ PMUCTR_KERNEL_CYCLES },
	};

	region = measure(regions) - measure(nothing);
	set = pmuctr_kernel_open_cpus(events, 2);
	if (IS_ERR(set))
		return PTR_ERR(set);
	read = measure(reads);
	pmuctr_kernel_close(set);
	return values[0] > TIMES ? 0 : -ENODATA;
}

module_init(load);
