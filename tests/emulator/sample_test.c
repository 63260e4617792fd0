// SPDX-License-Identifier: GPL-2.0
/* Stock perf_event gets every overflow, and as late as the skid says. */
#include <sys/ioctl.h>

#include "kselftest_harness.h"
#include "loops.h"
#include "perf.h"

#define SAMPLES 1000
#define RING_BYTES 65536

struct sample {
	struct perf_event_header header;
	uint64_t ip, count;
};

FIXTURE(samples){};

FIXTURE_VARIANT(samples)
{
	enum event event;
	int cpu;
	long period;
	/* Occupy the fixed or dedicated counter first. */
	bool on_general_counter;
};

FIXTURE_VARIANT_ADD(samples, instructions){ INSTRUCTIONS, 0, 100000, false };
FIXTURE_VARIANT_ADD(samples, cycles){ CYCLES, 1, 100000, false };
FIXTURE_VARIANT_ADD(samples, general_cycles){ CYCLES, 0, 50000, true };
FIXTURE_VARIANT_ADD(samples, branches){ BRANCHES, 1, 25000, false };

FIXTURE_SETUP(samples)
{
	/* On a busy host, parallel CPUs would be throttled as too slow. */
	MUST(write_setting("/proc/sys/kernel/perf_cpu_time_max_percent", "0"));
	pin_to_cpu(variant->cpu);
}

FIXTURE_TEARDOWN(samples)
{
}

TEST_F_TIMEOUT(samples, all_arrive_in_the_loop, 120)
{
	const uint64_t code = event_code(variant->event, variant->cpu);
	const int per_pass = plain_loop.per_pass[variant->event];
	/* The skid is in cycles, and a pass takes two. */
	const long late = machine_skid() * per_pass / 2;
	struct perf_event_attr attr = user_event(code, variant->cpu);
	const struct perf_event_mmap_page *ring;
	const struct sample *samples;
	int fd, on_time = 0;

	if (variant->on_general_counter)
		open_code(code, variant->cpu);
	attr.sample_period = variant->period;
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_READ;
	attr.disabled = 1;
	fd = open_event(attr, 0, -1, -1);
	ring = mmap(NULL, getpagesize() + RING_BYTES, PROT_READ | PROT_WRITE,
		    MAP_SHARED, fd, 0);
	ASSERT_NE(MAP_FAILED, ring);

	/* A tenth of a period more keeps the last interrupt in the loop. */
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	run_plain((SAMPLES * variant->period + variant->period / 10) /
		  per_pass);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);

	ASSERT_EQ(SAMPLES * sizeof(*samples), ring->data_head);
	samples = (const void *)((const char *)ring + ring->data_offset);
	for (int i = 0; i < SAMPLES; i++) {
		long overshoot = samples[i].count - (i + 1) * variant->period;
		bool in_loop = samples[i].ip >= (uintptr_t)run_plain &&
			       samples[i].ip < (uintptr_t)run_plain_end;

		ASSERT_EQ(PERF_RECORD_SAMPLE, samples[i].header.type);
		ASSERT_GE(overshoot, 0);
		ASSERT_LE(overshoot, late);
		on_time += in_loop && overshoot == late;
	}
	/* Another interrupt may enter the kernel before ours arrives. */
	EXPECT_GE(on_time, SAMPLES * 99 / 100);
}

TEST_HARNESS_MAIN
