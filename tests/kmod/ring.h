/* SPDX-License-Identifier: GPL-2.0 */
/* A reader of <linux/pmuctr_ring.h>.  It aborts the test at a malformed record. */
#ifndef KMOD_RING_H
#define KMOD_RING_H

#include <linux/perf_event.h>
#include <linux/pmuctr_ring.h>
#include <stddef.h>

#include "context.h"

#define MOST_RINGS 1024
/* Of instructions, or nanoseconds: far from the throttle, even on a debug kernel. */
#define PERIOD 100003ULL

/* Any record.  What its type lacks is 0. */
struct record {
	struct perf_event_header header;
	__u32 pid, tid, cpu;
	__u64 time, identifier;
	__u64 ip, period;
	__u64 chain_length, abi, stack_size;
	const __u64 *chain, *registers, *stack;
	__u64 start, length, offset, inode; /* MMAP2 */
	const char *name; /* that and COMM */
	__u32 parent_pid, parent_tid; /* FORK and EXIT */
	__u64 lost;
};

struct recording {
	struct pmuctr_recording options;
	struct context context;
	int ring_count;
	struct pmuctr_ring *rings[MOST_RINGS]; /* by CPU, or NULL */
	size_t count;
	struct record *records;
};

#define for_each_record(record, recording, wanted)                         \
	for (const struct record *record = (recording)->records;           \
	     record < (recording)->records + (recording)->count; record++) \
		if (record->header.type == (wanted))

size_t ring_length(const struct pmuctr_recording *options);
/* Returns what mmap() does. */
void *map_ring(int device, const struct pmuctr_recording *options, int cpu);

/* On a descriptor of its own.  A size or a watermark of 0 stands for a usual one. */
void open_recording(struct recording *recording);
/* These open the context, ready to be configured. */
void record_task(struct recording *recording, pid_t tid, __u32 flags);
void record_cpu(struct recording *recording, int index);

/* In user mode.  The first is usual_event(0). */
struct pmuctr_event sampled_event(uint64_t period);
struct pmuctr_event clock_event(uint64_t period);
void sample(struct recording *recording, struct pmuctr_event event);

/* Adds what the rings hold to the records.  The second stops the context first. */
void drain(struct recording *recording);
struct pmuctr_counts finish(struct recording *recording);

size_t count_records(const struct recording *recording, __u32 type);
/* The sum of the periods of the samples in a range of addresses. */
uint64_t weight_in(const struct recording *recording, const void *start,
		   const void *end);
uint64_t total_weight(const struct recording *recording);
/* The last mapping of the process that holds @address at @time, or NULL. */
const struct record *mapping_of(const struct recording *recording, __u32 pid,
				uint64_t address, uint64_t time);
bool is_kernel_address(uint64_t address);

/* A field of struct pmuctr_ring, summed over the rings. */
#define RING_TOTAL(recording, field) \
	ring_total(recording, offsetof(struct pmuctr_ring, field))
uint64_t ring_total(const struct recording *recording, size_t offset);

#endif
