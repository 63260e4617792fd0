/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/*
 * /dev/pmuctr: surveys of the kernel's regions and functions. <linux/pmuctr.h>
 * has the rest, and <linux/pmuctr_kernel.h> the regions.
 *
 * A survey counts events on every CPU, and sums what each execution of a region
 * or function has counted, on the CPU where it ends. The machine has one running
 * at a time. It belongs to a descriptor, and stops when that is gone.
 *
 *   SURVEY_START -> running -SURVEY_STOP-> stopped: SURVEY_READ, or start anew
 *
 * The cost of an empty region, which each CPU measures for itself, is taken off
 * each execution, and so is the whole cost of the regions and probes inside it.
 *
 * An execution is disturbed if an interrupt, a softirq, an NMI or a switch comes
 * during it. What ran between the tracepoints of a handler's entry and exit, and
 * from the task's switch out to its switch in, is taken off too. The way to and
 * from those tracepoints stays in, as do an NMI on x86 and a softirq on
 * PREEMPT_RT.
 */
#ifndef _UAPI_LINUX_PMUCTR_SURVEY_H
#define _UAPI_LINUX_PMUCTR_SURVEY_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PMUCTR_SURVEY_MAX_EVENTS 8
#define PMUCTR_SURVEY_MAX_FUNCTIONS 32
#define PMUCTR_SURVEY_MAX_REGIONS 256 /* names, with those of the functions */
#define PMUCTR_SURVEY_NAME_SIZE 128

/* Turn the named regions on. */
#define PMUCTR_SURVEY_REGIONS (1U << 0)

/**
 * struct pmuctr_survey_start - begin a survey
 * @flags: PMUCTR_SURVEY_REGIONS, or 0 for the functions alone
 * @event_count: from 1 to PMUCTR_SURVEY_MAX_EVENTS
 * @value_count: likewise
 * @function_count: at most PMUCTR_SURVEY_MAX_FUNCTIONS
 * @events: the address of an array of &struct pmuctr_event, without periods
 * @functions: the address of an array of names, each in PMUCTR_SURVEY_NAME_SIZE
 *	bytes with a zero after it. MODULE:NAME chooses a module's.
 * @weights: value v of an execution is the sum of weights[v][e] times event e
 * @taken: result with ENOSPC, as in &struct pmuctr_config
 * @refused: result, the index of the event with ENODATA, and of the function
 *	with ENOENT, EDOM and EALREADY
 * @reserved: 0
 *
 * EACCES: needs CAP_PERFMON, and for functions CAP_SYS_ADMIN. EEXIST: a survey is
 * running. ENXIO: the kernel has no return probes. EKEYREJECTED: it is locked down
 * against them. ENOENT: it has no such function. EDOM: that may not be probed.
 * EALREADY: an earlier name means it too. Or the errors of &struct pmuctr_config.
 */
struct pmuctr_survey_start {
	__u32 flags;
	__u32 event_count;
	__u32 value_count;
	__u32 function_count;
	__aligned_u64 events;
	__aligned_u64 functions;
	__s32 weights[PMUCTR_SURVEY_MAX_EVENTS][PMUCTR_SURVEY_MAX_EVENTS];
	__aligned_u64 taken;
	__u32 refused;
	__u32 reserved;
};

#define PMUCTR_SURVEY_REVOKED (1U << 0) /* the PMU was taken away */
#define PMUCTR_SURVEY_MISSED_CPU (1U << 1) /* one could not be calibrated */
#define PMUCTR_SURVEY_MISSED_NAMES (1U << 2) /* there were too many */

/**
 * struct pmuctr_survey_stop - end the survey; all fields are results
 * @status: PMUCTR_SURVEY_REVOKED and _MISSED_*
 * @region_count: the functions, and then the regions that were begun
 * @region_cost: each value of an empty region, which has been taken off
 * @probe_cost: the least values of an empty function. They have not been taken
 *	off, as they may vary with a function's first instruction.
 *
 * ESRCH: the descriptor has no running survey.
 */
struct pmuctr_survey_stop {
	__u32 status;
	__u32 region_count;
	__s64 region_cost[PMUCTR_SURVEY_MAX_EVENTS];
	__s64 probe_cost[PMUCTR_SURVEY_MAX_EVENTS];
};

/**
 * struct pmuctr_survey_sums - some executions of a region
 * @executions: how many; the rest is 0 if there is none
 * @interruptions: the handlers and switches that came during them
 * @total: the sum of each value
 * @least: its least in one execution
 * @most: its greatest
 */
struct pmuctr_survey_sums {
	__aligned_u64 executions;
	__aligned_u64 interruptions;
	__s64 total[PMUCTR_SURVEY_MAX_EVENTS];
	__s64 least[PMUCTR_SURVEY_MAX_EVENTS];
	__s64 most[PMUCTR_SURVEY_MAX_EVENTS];
};

/**
 * struct pmuctr_survey_read - fetch one region's sums on one CPU
 * @region: its index
 * @cpu: the CPU
 * @name: result, ended by a zero byte
 * @begun: result, the executions that began here. Those that are in no CPU's sums
 *	had not ended at the stop, or could not be measured.
 * @missed: result, the calls on any CPU that a function's probe did not see
 * @undisturbed: result
 * @disturbed: result
 *
 * ESRCH: the descriptor has no stopped survey. EINVAL: no such region. ENODEV:
 * the CPU took no part. ERANGE: nor can any of a higher number.
 */
struct pmuctr_survey_read {
	__u32 region;
	__u32 cpu;
	char name[PMUCTR_SURVEY_NAME_SIZE];
	__aligned_u64 begun;
	__aligned_u64 missed;
	struct pmuctr_survey_sums undisturbed;
	struct pmuctr_survey_sums disturbed;
};

#define PMUCTR_IOC_SURVEY_START \
	_IOWR(PMUCTR_IOC_MAGIC, 0x24, struct pmuctr_survey_start)
#define PMUCTR_IOC_SURVEY_STOP \
	_IOR(PMUCTR_IOC_MAGIC, 0x25, struct pmuctr_survey_stop)
#define PMUCTR_IOC_SURVEY_READ \
	_IOWR(PMUCTR_IOC_MAGIC, 0x26, struct pmuctr_survey_read)

#endif /* _UAPI_LINUX_PMUCTR_SURVEY_H */
