# SPDX-License-Identifier: GPL-2.0
# For kernel/sched/fair.c: a region round each update_curr(), and a set that is
# opened before the driver has started and after.
/^#include <linux\/energy_model.h>/i #include <linux/pmuctr_kernel.h>
s/^\tupdate_curr(cfs_rq);/\t{ PMUCTR_KERNEL_EXECUTION(e); pmuctr_kernel_begin(\&e, "update_curr"); update_curr(cfs_rq); pmuctr_kernel_end(\&e); }/
$a static int __init try_set(const char *when)\
{\
	static const struct pmuctr_kernel_event cycles = { PMUCTR_KERNEL_CYCLES };\
	struct pmuctr_kernel_set *set = pmuctr_kernel_open_cpus(&cycles, 1);\
	u64 value;\
\
	pr_info("%s set: %d\\n", when,\
		PTR_ERR_OR_ZERO(set) ?: pmuctr_kernel_read(set, &value, 1));\
	pmuctr_kernel_close(set);\
	return 0;\
}\
static int __init early_set(void) { return try_set("early"); }\
static int __init late_set(void) { return try_set("late"); }\
subsys_initcall(early_set);\
late_initcall(late_set);
