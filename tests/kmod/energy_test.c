// SPDX-License-Identifier: GPL-2.0
/* The meters of energy, on two packages of two CPUs. */
#include <errno.h>
#include <fcntl.h>
#include <linux/pmuctr_energy.h>
#include <sched.h>
#include <sys/ioctl.h>

#include "emulator.h"
#include "kmod.h"

#define MICRO 1000000ULL
/* Far more than the machine uses by itself in a test, which is the slack. */
#define BURST_JOULES 30000ULL
#define SLACK_JOULES 300

static int device;

static int ask(int action, int meter, struct pmuctr_energy *result)
{
	struct pmuctr_energy request = { .action = action, .meter = meter };
	int error = ioctl(device, PMUCTR_IOC_ENERGY, &request) ? errno : 0;

	if (result)
		*result = request;
	return error;
}

static struct pmuctr_energy read_meter(int domain, unsigned int package)
{
	struct pmuctr_energy meter;

	for (int i = 0;; i++) {
		MUST(!ask(PMUCTR_ENERGY_READ, i, &meter));
		if (meter.domain == domain && meter.package == package)
			return meter;
	}
}

static uint64_t joules_since(struct pmuctr_energy then)
{
	return (read_meter(then.domain, then.package).total - then.total) >>
	       then.shift;
}

static bool has_gap_since(struct pmuctr_energy then)
{
	return read_meter(then.domain, then.package).gaps != then.gaps;
}

static void burst_on(int cpu)
{
	pin_to_cpu(cpu);
	emulator_use_energy(BURST_JOULES * MICRO);
	pin_to_cpu(0);
}

#define EXPECT_BURSTS(count, then)                                      \
	do {                                                            \
		uint64_t joules = joules_since(then);                   \
		EXPECT_LE((count)*BURST_JOULES, joules);                \
		EXPECT_GE((count)*BURST_JOULES + SLACK_JOULES, joules); \
	} while (0)

FIXTURE(energy){};

FIXTURE_SETUP(energy)
{
	REQUIRE_GUEST("the emulator's energy");
	REQUIRE(machine_cpu_count() == 4, "two packages of two CPUs");
	device = open(PMUCTR_DEVICE, O_RDWR);
	MUST(device >= 0 && !ask(PMUCTR_ENERGY_HOLD, 0, NULL));
}

FIXTURE_TEARDOWN_PARENT(energy)
{
	for (int i = 1; i < machine_cpu_count(); i++)
		set_cpu_online(i, true);
}

TEST_F(energy, each_package_has_its_own_and_its_cores_are_summed)
{
	struct pmuctr_energy first = read_meter(PMUCTR_ENERGY_PACKAGE, 0);
	struct pmuctr_energy second = read_meter(PMUCTR_ENERGY_PACKAGE, 1);
	struct pmuctr_energy cores = read_meter(PMUCTR_ENERGY_CORES, 1);
	struct pmuctr_info info;

	burst_on(2);
	burst_on(3);
	EXPECT_BURSTS(0, first);
	EXPECT_BURSTS(2, second);
	EXPECT_BURSTS(2, cores);
	MUST(!ioctl(device, PMUCTR_IOC_INFO, &info));
	EXPECT_FALSE(info.flags & PMUCTR_INFO_LEASED);
}

/* Three times Intel's range of 2^18 J, at 1 kW, with no read between. */
TEST_F_TIMEOUT(energy, polling_sees_every_wrap, 1000)
{
	struct pmuctr_energy then = read_meter(PMUCTR_ENERGY_PACKAGE, 1);
	/* The model's second package idles at 25 W, and 1 W for each core. */
	const uint64_t bursts = 27, seconds = 30;
	uint64_t expected = bursts * (BURST_JOULES + 27 * seconds), joules;

	for (uint64_t i = 0; i < bursts; i++) {
		burst_on(2);
		sleep_ms(seconds * 1000);
	}
	joules = joules_since(then);
	EXPECT_LE(expected, joules);
	EXPECT_GE(expected + SLACK_JOULES, joules);
	EXPECT_FALSE(has_gap_since(then));
}

static uint32_t accesses_in_two_minutes(void)
{
	uint32_t before = emulator_register_accesses();

	sleep_ms(120 * 1000);
	return emulator_register_accesses() - before;
}

TEST_F_TIMEOUT(energy, nothing_polls_without_a_hold, 600)
{
	/* The kernel's watchdog would write registers too. */
	write_setting("/proc/sys/kernel/nmi_watchdog", "0");
	EXPECT_LT(0, accesses_in_two_minutes());
	MUST(!ask(PMUCTR_ENERGY_RELEASE, 0, NULL));
	EXPECT_EQ(0, accesses_in_two_minutes());
	MUST(!ask(PMUCTR_ENERGY_HOLD, 0, NULL));
	close(device);
	EXPECT_EQ(0, accesses_in_two_minutes());
	write_setting("/proc/sys/kernel/nmi_watchdog", "1");
}

TEST_F(energy, hotplug_loses_nothing_until_a_package_is_deserted)
{
	struct pmuctr_energy package = read_meter(PMUCTR_ENERGY_PACKAGE, 1);
	struct pmuctr_energy cores = read_meter(PMUCTR_ENERGY_CORES, 1);
	struct pmuctr_energy other = read_meter(PMUCTR_ENERGY_PACKAGE, 0);

	for (int cpu = 2; cpu < 4; cpu++) {
		burst_on(cpu);
		MUST(set_cpu_online(cpu, false));
		burst_on(5 - cpu);
		MUST(set_cpu_online(cpu, true));
	}
	EXPECT_BURSTS(4, package);
	EXPECT_BURSTS(4, cores);
	EXPECT_FALSE(has_gap_since(package));
	MUST(set_cpu_online(2, false) && set_cpu_online(3, false));
	EXPECT_TRUE(has_gap_since(package));
	MUST(set_cpu_online(3, true));
	package = read_meter(PMUCTR_ENERGY_PACKAGE, 1);
	burst_on(3);
	EXPECT_BURSTS(1, package);
	EXPECT_FALSE(has_gap_since(package));
	EXPECT_FALSE(has_gap_since(other));
}

TEST_F(energy, only_the_privileged_may_ask)
{
	pid_t child = fork_child();

	if (!child) {
		/* Root of a namespace has every capability, but only there. */
		MUST(!unshare(CLONE_NEWUSER));
		device = open(PMUCTR_DEVICE, O_RDWR);
		_exit(ask(PMUCTR_ENERGY_HOLD, 0, NULL));
	}
	EXPECT_EQ(EACCES, wait_for_child(child));
	EXPECT_EQ(ENOENT, ask(PMUCTR_ENERGY_READ, -1, NULL));
	EXPECT_EQ(EINVAL, ask(PMUCTR_ENERGY_RELEASE + 1, 0, NULL));
	MUST(!seteuid(MEMBER_UID));
	EXPECT_EQ(EACCES, ask(PMUCTR_ENERGY_READ, 0, NULL));
	EXPECT_EQ(EACCES, ask(PMUCTR_ENERGY_DESCRIBE, 0, NULL));
	EXPECT_EQ(0, ask(PMUCTR_ENERGY_RELEASE, 0, NULL));
	EXPECT_EQ(EINVAL, ask(PMUCTR_ENERGY_RELEASE, 0, NULL));
	MUST(!seteuid(0));
	EXPECT_EQ(EINVAL, ask(PMUCTR_ENERGY_READ, 0, NULL));
}

/* The registers start afresh, which must not pass for a wrap. */
TEST_F_TIMEOUT(energy, a_suspend_leaves_a_gap_and_adds_nothing, 120)
{
	struct pmuctr_energy then = read_meter(PMUCTR_ENERGY_PACKAGE, 0);

	REQUIRE(!machine_has_debug_kernel() &&
			strcmp(getenv("PMUCTR_KERNEL"), "7.3"),
		"a guest that comes back from S3");
	burst_on(1);
	MUST(write_setting("/sys/power/state", "mem"));
	burst_on(0);
	EXPECT_BURSTS(2, then);
	EXPECT_TRUE(has_gap_since(then));
}

TEST_HARNESS_MAIN
