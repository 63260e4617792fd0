/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting through the kernel's own driver. These tests use nothing of
 * pmuctr: two mistakes that agree would prove nothing.
 */
#ifndef EMULATOR_PERF_H
#define EMULATOR_PERF_H

#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "machine.h"
#include "tasks.h"

enum event {
	INSTRUCTIONS,
	CYCLES,
	BRANCHES,
	TAKEN,
	LOADS,
	STORES,
	EVENTS
};

static inline bool machine_is(const char *prefix)
{
	return !strncmp(machine_name(), prefix, strlen(prefix));
}

static inline bool is_e_core(int cpu)
{
	return machine_is("intel-hybrid") && cpu % 2;
}

static inline uint64_t event_code(enum event event, int cpu)
{
	static const uint64_t arm[] = { 0x08, 0x11, 0x21, 0x0c, 0x06, 0x07 };
	static const uint64_t amd[] = { 0xc0, 0x76, 0xc2, 0xc4, 0x529, 0x629 };
	static const uint64_t intel[] = { 0xc0,	  0x3c,	  0xc4,
					  0x20c4, 0x81d0, 0x82d0 };
	static const uint64_t riscv[] = { 0x265,  0x165,   0x1c000,
					  0x4000, 0x80200, 0x100400 };

	if (machine_is("riscv"))
		return riscv[event];
	if (is_e_core(cpu) && event == TAKEN)
		return 0xc0c4;
	if (machine_is("intel"))
		return intel[event];
	return machine_is("amd") ? amd[event] : arm[event];
}

/* perf_event has a PMU of its own for each kind of core. */
static inline uint32_t pmu_type(int cpu)
{
	long type = PERF_TYPE_RAW;

	if (is_e_core(cpu))
		MUST(read_setting("/sys/devices/cpu_atom/type", &type));
	return type;
}

static inline struct perf_event_attr user_event(uint64_t code, int cpu)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = pmu_type(cpu),
		.config = code,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
}

static inline int open_event(struct perf_event_attr attr, pid_t pid, int cpu,
			     int leader)
{
	int fd = syscall(SYS_perf_event_open, &attr, pid, cpu, leader, 0);

	if (fd < 0)
		err(1, "perf_event_open of event %#llx", attr.config);
	return fd;
}

/* Counts this thread, in user mode, while it is on @cpu. */
static inline int open_code(uint64_t code, int cpu)
{
	return open_event(user_event(code, cpu), 0, cpu, -1);
}

static inline int64_t read_event(int fd)
{
	int64_t count;

	if (read(fd, &count, sizeof(count)) != sizeof(count))
		err(1, "cannot read an event");
	return count;
}

/* Never inlined, so that the same instructions surround every run. */
/* NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): GCC only */
static __attribute__((noipa, unused)) int64_t
count_run(int fd, void (*loop)(long), long passes)
{
	int64_t before = read_event(fd);

	loop(passes);
	return read_event(fd) - before;
}

/* What @passes of @loop count: a longer run less a shorter one. */
static inline int64_t count_passes(int fd, void (*loop)(long), long passes)
{
	/* The first call binds library functions. */
	count_run(fd, loop, 2);
	return count_run(fd, loop, passes + 2) - count_run(fd, loop, 2);
}

#endif
