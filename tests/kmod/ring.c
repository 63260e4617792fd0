// SPDX-License-Identifier: GPL-2.0
#include "ring.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "machine.h"
#include "pmu.h"
#include "tasks.h"

#define USUAL_SIZE (128 << 10)
#define TRAILER_WORDS 4

size_t ring_length(const struct pmuctr_recording *options)
{
	return getpagesize() + 2 * (size_t)options->size;
}

void *map_ring(int device, const struct pmuctr_recording *options, int cpu)
{
	return mmap(NULL, ring_length(options), PROT_READ | PROT_WRITE,
		    MAP_SHARED, device,
		    (off_t)(PMUCTR_RING_PAGE + cpu) * getpagesize());
}

void open_recording(struct recording *recording)
{
	struct pmuctr_recording *options = &recording->options;
	int device = open_device();

	options->size = options->size ?: USUAL_SIZE;
	options->watermark = options->watermark ?: options->size / 2;
	MUST(!request(device, PMUCTR_IOC_RECORDING, options));
	recording->context.device = device;
	recording->ring_count = (int)sysconf(_SC_NPROCESSORS_CONF);
	MUST(recording->ring_count <= MOST_RINGS);
	for (int cpu = 0; cpu < recording->ring_count; cpu++) {
		void *ring = map_ring(device, options, cpu);

		MUST(ring != MAP_FAILED || errno == ENODEV);
		recording->rings[cpu] = ring == MAP_FAILED ? NULL : ring;
	}
}

static void open_target(struct recording *recording, struct pmuctr_open target)
{
	open_recording(recording);
	MUST(!try_open(&recording->context, recording->context.device, target));
	recording->context.flags = PMUCTR_CONFIG_RECORD |
				   PMUCTR_CONFIG_KERNEL_ADDRESSES;
}

void record_task(struct recording *recording, pid_t tid, __u32 flags)
{
	int proof = open_proof(tid);

	open_target(recording,
		    (struct pmuctr_open){ .target = PMUCTR_TARGET_TASK,
					  .flags = flags,
					  .id = tid,
					  .proof = proof });
	close(proof);
}

void record_cpu(struct recording *recording, int index)
{
	open_target(recording,
		    (struct pmuctr_open){ .target = PMUCTR_TARGET_CPU,
					  .id = machine_cpu(index),
					  .proof = -1 });
}

struct pmuctr_event sampled_event(uint64_t period)
{
	struct pmuctr_event event = usual_event(0);

	event.period = period;
	return event;
}

struct pmuctr_event clock_event(uint64_t period)
{
	return (struct pmuctr_event){ .period = period,
				      .flags = PMUCTR_EVENT_CLOCK |
					       PMUCTR_EVENT_USER };
}

void sample(struct recording *recording, struct pmuctr_event event)
{
	configure(&recording->context, &event, 1);
}

static void split(__u64 word, __u32 *low, __u32 *high)
{
	*low = (__u32)word;
	*high = word >> 32;
}

/* These return the end of what they took. */
static const __u64 *parse_sample(struct record *record, const __u64 *word,
				 const struct pmuctr_recording *options)
{
	record->identifier = *word++;
	record->ip = *word++;
	split(*word++, &record->pid, &record->tid);
	record->time = *word++;
	record->cpu = *word++;
	record->period = *word++;
	if (options->sample_type & PERF_SAMPLE_CALLCHAIN) {
		record->chain_length = *word++;
		record->chain = word;
		word += record->chain_length;
	}
	if (options->sample_type & PERF_SAMPLE_REGS_USER) {
		record->abi = *word++;
		record->registers = word;
		word += record->abi ? __builtin_popcountll(options->registers) :
				      0;
	}
	if (options->sample_type & PERF_SAMPLE_STACK_USER && *word++) {
		record->stack = word;
		word += word[-1] / sizeof(*word);
		record->stack_size = *word++;
	}
	return word;
}

static const __u64 *parse_name(struct record *record, const __u64 *word)
{
	record->name = (const char *)word;
	return word + strlen(record->name) / sizeof(*word) + 1;
}

static const __u64 *parse_body(struct record *record, const __u64 *word)
{
	switch (record->header.type) {
	case PERF_RECORD_MMAP2:
		split(word[0], &record->pid, &record->tid);
		record->start = word[1];
		record->length = word[2];
		record->offset = word[3];
		record->inode = word[5];
		return parse_name(record, word + 8);
	case PERF_RECORD_COMM:
		split(word[0], &record->pid, &record->tid);
		return parse_name(record, word + 1);
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		split(word[0], &record->pid, &record->parent_pid);
		split(word[1], &record->tid, &record->parent_tid);
		return word + 3;
	case PERF_RECORD_LOST:
		record->lost = word[1];
		return word + 2;
	default:
		MUST(record->header.type == PERF_RECORD_THROTTLE ||
		     record->header.type == PERF_RECORD_UNTHROTTLE);
		return word + 3;
	}
}

static void parse(struct record *record, const __u64 *word,
		  const struct pmuctr_recording *options)
{
	const __u64 *end;

	*record =
		(struct record){ .header = *(struct perf_event_header *)word };
	end = word + record->header.size / sizeof(*word);
	if (record->header.type == PERF_RECORD_SAMPLE) {
		MUST(parse_sample(record, word + 1, options) == end);
		return;
	}
	word = parse_body(record, word + 1);
	MUST(word + TRAILER_WORDS == end);
	record->time = word[1];
	record->cpu = word[2];
	record->identifier = word[3];
}

/* The records point into a copy, which lasts as long as the test. */
static void drain_ring(struct recording *recording, int cpu)
{
	struct pmuctr_ring *ring = recording->rings[cpu];
	__u64 head = __atomic_load_n(&ring->head, __ATOMIC_ACQUIRE);
	size_t size = head - ring->tail;
	char *copy = malloc(size + 1);

	MUST(copy && size <= recording->options.size);
	memcpy(copy,
	       (char *)ring + getpagesize() +
		       ring->tail % recording->options.size,
	       size);
	__atomic_store_n(&ring->tail, head, __ATOMIC_RELEASE);
	/* No record is shorter than its trailer. */
	recording->records = reallocarray(
		recording->records,
		recording->count + 1 + size / (TRAILER_WORDS * sizeof(__u64)),
		sizeof(struct record));
	MUST(recording->records);
	for (size_t at = 0; at < size;) { /* NOLINT(*.Malloc) */
		struct record *record = &recording->records[recording->count++];

		parse(record, (const __u64 *)(copy + at), &recording->options);
		at += record->header.size;
		MUST(record->cpu == (__u32)cpu && at <= size);
	}
}

void drain(struct recording *recording)
{
	for (int cpu = 0; cpu < recording->ring_count; cpu++)
		if (recording->rings[cpu])
			drain_ring(recording, cpu);
}

struct pmuctr_counts finish(struct recording *recording)
{
	struct pmuctr_counts counts = stop_counts(&recording->context);

	drain(recording);
	return counts;
}

size_t count_records(const struct recording *recording, __u32 type)
{
	size_t count = 0;

	for_each_record(record, recording, type) count++;
	return count;
}

uint64_t weight_in(const struct recording *recording, const void *start,
		   const void *end)
{
	uint64_t weight = 0;

	for_each_record(record, recording,
			PERF_RECORD_SAMPLE) if (record->ip >=
							(uintptr_t)start &&
						record->ip < (uintptr_t)end)
		weight += record->period;
	return weight;
}

uint64_t total_weight(const struct recording *recording)
{
	return weight_in(recording, NULL, (void *)UINTPTR_MAX);
}

const struct record *mapping_of(const struct recording *recording, __u32 pid,
				uint64_t address, uint64_t time)
{
	const struct record *last = NULL;

	for_each_record(record, recording,
			PERF_RECORD_MMAP2) if (record->pid == pid &&
					       record->time <= time &&
					       address - record->start <
						       record->length &&
					       (!last ||
						record->time >= last->time))
		last = record;
	return last;
}

bool is_kernel_address(uint64_t address)
{
	return (int64_t)address < 0 && address < PERF_CONTEXT_MAX;
}

uint64_t ring_total(const struct recording *recording, size_t offset)
{
	uint64_t total = 0;

	for (int cpu = 0; cpu < recording->ring_count; cpu++)
		if (recording->rings[cpu])
			total += *(
				volatile __u64 *)((char *)recording->rings[cpu] +
						  offset);
	return total;
}
