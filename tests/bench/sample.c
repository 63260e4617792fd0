// SPDX-License-Identifier: GPL-2.0
/* One sample into our ring or perf_event's, with the same fields in each. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <linux/pmuctr_ring.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cases.h"
#include "machine.h"
#include "measure.h"

#define SAMPLES 200
#define TRIES 3
#define MOST_FRAMES 32
/* Below half of it, all the samples wake nobody. */
#define RING_SIZE (512 << 10)
#define PLAIN_WORDS 7

#ifdef __x86_64__
#define INSTRUCTIONS_CODE 0xc0
#elif defined(__riscv)
#define INSTRUCTIONS_CODE (PMUCTR_SBI_EVENT | 2)
#else
#define INSTRUCTIONS_CODE 0x08
#endif

/* Starts to sample the caller, and returns where the ring's head is. */
typedef const volatile __u64 *sampler(uint64_t period, long frames);

/* One job of the kernel's in a loop would outweigh all the samples. */
static struct cost least_cost_of_spin(uint64_t instructions)
{
	void *returns[MOST_FRAMES];
	struct cost least = {};

	for (int i = 0; i < TRIES; i++) {
		struct cost cost = spent();

		workload_nested(MOST_FRAMES, instructions / SPIN_INSTRUCTIONS,
				returns);
		cost = share(spent(), cost, 1);
		if (!i || cost.time < least.time)
			least = cost;
	}
	return least;
}

static void measure_samples(sampler *start, long frames)
{
	/* Silicon is fast enough to be throttled at the lower one. */
	const uint64_t period = machine_is_emulated() ? 200000 : 2000000;
	/* A chain also has its length, a mark, and the sample's own address. */
	const size_t size = (PLAIN_WORDS + (frames ? 3 + frames : 0)) * 8;
	const volatile __u64 *head;
	struct cost plain, sampled;
	__u64 before;

	MUST(frames <= MOST_FRAMES);
	plain = least_cost_of_spin(SAMPLES * period);
	head = start(period, frames);
	workload_spin(MS);
	before = *head;
	sampled = least_cost_of_spin(SAMPLES * period);
	MUST(*head - before >= (TRIES * SAMPLES - 1) * size);
	MUST(*head - before <= (TRIES * SAMPLES + 1) * size);
	report_cost("sample", share(sampled, plain, SAMPLES));
}

static const volatile __u64 *start_ours(uint64_t period, long frames)
{
	struct pmuctr_recording options = {
		.size = RING_SIZE,
		.watermark = RING_SIZE / 2,
		.chain_depth = frames ? 1 + frames : 0,
	};
	struct pmuctr_open target = { .target = PMUCTR_TARGET_TASK,
				      .id = gettid(),
				      .proof = -1 };
	struct pmuctr_event event = { .code = INSTRUCTIONS_CODE,
				      .period = period,
				      .kinds = 1,
				      .flags = PMUCTR_EVENT_USER };
	struct pmuctr_config config = { .flags = PMUCTR_CONFIG_RECORD |
						 PMUCTR_CONFIG_GIVE_WAY,
					.event_count = 1,
					.events = (uintptr_t)&event };
	int device = open(PMUCTR_DEVICE, O_RDWR);
	struct pmuctr_ring *ring;

	MUST(!ioctl(device, PMUCTR_IOC_RECORDING, &options));
	ring = mmap(NULL, getpagesize() + 2 * RING_SIZE, PROT_READ | PROT_WRITE,
		    MAP_SHARED, device,
		    (off_t)(PMUCTR_RING_PAGE + machine_cpu(0)) * getpagesize());
	MUST(ring != MAP_FAILED && !ioctl(device, PMUCTR_IOC_OPEN, &target));
	config.context = target.context;
	MUST(!ioctl(device, PMUCTR_IOC_CONFIGURE, &config));
	return &ring->head;
}

static const volatile __u64 *start_perf(uint64_t period, long frames)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP |
			       PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD |
			       (frames ? PERF_SAMPLE_CALLCHAIN : 0),
		.sample_max_stack = 1 + frames,
		.exclude_kernel = 1,
	};
	int file = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	struct perf_event_mmap_page *page;

	MUST(file >= 0);
	page = mmap(NULL, getpagesize() + RING_SIZE, PROT_READ | PROT_WRITE,
		    MAP_SHARED, file, 0);
	MUST(page != MAP_FAILED);
	return &page->data_head;
}

void bench_sample(long frames)
{
	measure_samples(start_ours, frames);
}

void bench_perf_sample(long frames)
{
	measure_samples(start_perf, frames);
}
