/* SPDX-License-Identifier: GPL-2.0 */
/* The current CPU's PMU, through the kernel's msr driver. */
#ifndef EMULATOR_MSR_H
#define EMULATOR_MSR_H

#include <cpuid.h>
#include <errno.h>
#include <x86intrin.h>

#include "perf.h"

#define BIT(n) (1ULL << (n))
#define USER_ENABLED (BIT(16) | BIT(22))
#define COUNTER_MASK (BIT(48) - 1)

/* Returns false if the access faults. */
static inline bool access_msr(uint32_t msr, uint64_t *value, bool write)
{
	char path[32];
	ssize_t done;
	int fd;

	MUST(write_setting("/sys/module/msr/parameters/allow_writes", "on"));
	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", sched_getcpu());
	fd = open(path, O_RDWR);
	done = write ? pwrite(fd, value, sizeof(*value), msr) :
		       pread(fd, value, sizeof(*value), msr);
	if (done < 0 && errno != EIO)
		err(1, "%s", path);
	close(fd);
	return done > 0;
}

static inline uint64_t read_msr(uint32_t msr)
{
	uint64_t value;

	if (!access_msr(msr, &value, false))
		errx(1, "reading MSR %#x faults", msr);
	return value;
}

static inline void write_msr(uint32_t msr, uint64_t value)
{
	if (!access_msr(msr, &value, true))
		errx(1, "writing %#lx to MSR %#x faults", value, msr);
}

static inline uint32_t select_msr(int counter)
{
	return machine_is("intel") ? 0x186 + counter : 0xc0010200 + 2 * counter;
}

static inline uint32_t counter_msr(int counter)
{
	return machine_is("intel") ? 0x4c1 + counter : 0xc0010201 + 2 * counter;
}

static inline int general_counters(int cpu)
{
	if (machine_is("intel-hybrid"))
		return is_e_core(cpu) ? 6 : 8;
	return machine_is("intel") ? 4 : 6;
}

/* Plain AMD has no global registers. */
struct global_msrs {
	uint32_t control, status, clear;
};

static inline struct global_msrs global_msrs(void)
{
	if (machine_is("intel"))
		return (struct global_msrs){ 0x38f, 0x38e, 0x390 };
	if (machine_is("amd-v2"))
		return (struct global_msrs){ 0xc0000301, 0xc0000300,
					     0xc0000302 };
	return (struct global_msrs){};
}

/* 0 forbids rdpmc, 1 leaves it to perf_event, 2 allows it. */
static inline void set_rdpmc(const char *policy)
{
	MUST(write_setting(machine_is("intel-hybrid") ?
				   "/sys/devices/cpu_core/rdpmc" :
				   "/sys/devices/cpu/rdpmc",
			   policy));
}

#endif
