// SPDX-License-Identifier: GPL-2.0
/* The energy registers, as Linux's drivers see them on two packages. */
#include "perf.h"
#include "support.h"

#ifdef __x86_64__
#include "loops.h"
#include "msr.h"

#define CORES 1
#define PACKAGE 2
#define DRAM 3

/* Around a sleep or a leap, the CPUs work for less than a tenth of a second. */
#define EXPECT_JOULES(expected, seen)                     \
	do {                                              \
		double excess = (seen) - (expected);      \
                                                          \
		EXPECT_TRUE(excess > -0.01 && excess < 1) \
		TH_LOG("%f J too many", excess);          \
	} while (0)

static int open_domain(uint64_t domain, int cpu)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.config = domain };
	long type;

	MUST(read_setting("/sys/devices/power/type", &type));
	attr.type = type;
	return open_event(attr, -1, cpu, -1);
}

static double joules(int fd)
{
	return read_event(fd) / (double)BIT(32);
}

static double powercap_joules(int package)
{
	char path[80];
	long microjoules;

	snprintf(path, sizeof(path),
		 "/sys/class/powercap/intel-rapl:%d/energy_uj", package);
	MUST(read_setting(path, &microjoules));
	return microjoules / 1e6;
}

TEST(each_idle_package_draws_its_own_power)
{
	for (int cpu = 0; cpu < 2; cpu++) {
		double before = powercap_joules(cpu);
		int fd = open_domain(PACKAGE, cpu);

		sleep(1);
		EXPECT_JOULES(21 + 5 * cpu, joules(fd));
		EXPECT_JOULES(21 + 5 * cpu, powercap_joules(cpu) - before);
	}
}

TEST(cores_and_dram_have_their_own_units)
{
	int cores, dram;

	REQUIRE(machine_is("intel"), "Intel's domains");
	cores = open_domain(CORES, 1);
	dram = open_domain(DRAM, 1);
	sleep(10);
	EXPECT_JOULES(10 * 1, joules(cores));
	EXPECT_JOULES(10 * 4, joules(dram));
	EXPECT_EQ(150 * 8, read_msr(0x614) & 0x7fff);
}

TEST(a_cycle_takes_10_nanojoules)
{
	uint32_t msr = machine_is("intel") ? 0x639 : 0xc001029a;
	double unit = 1.0 / BIT(machine_is("intel") ? 14 : 16);
	uint32_t before;

	pin_to_cpu(1);
	before = read_msr(msr);
	/* Two instructions a pass; and 1 W for as many nanoseconds. */
	run_plain(100000000);
	EXPECT_JOULES(2.2, (uint32_t)(read_msr(msr) - before) * unit);
}

TEST(leaps_carry_one_package_across_the_wrap)
{
	int near = open_domain(PACKAGE, 1), far = open_domain(PACKAGE, 0);

	pin_to_cpu(1);
	/* Intel's register holds 262 kJ. */
	for (int leaps = 1; leaps <= 15; leaps++) {
		emulator_use_energy(20000 * 1000000ULL);
		EXPECT_JOULES(20000 * leaps, joules(near));
	}
	EXPECT_JOULES(0, joules(far));
}

TEST(the_registers_are_read_only)
{
	uint64_t value = 0;

	EXPECT_FALSE(access_msr(machine_is("intel") ? 0x611 : 0xc001029b,
				&value, true));
}
#endif

TEST_HARNESS_MAIN
