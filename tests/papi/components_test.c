// SPDX-License-Identifier: GPL-2.0
/* Energy, and the sets of three components in one thread. */
#include <glob.h>
#include <papi.h>
#include <pmuctr.h>
#include <sde_lib.h>

#include "emulator.h"
#include "support.h"

#define PASSES 100000
#define MICRO 1000000LL
#define ZONE "/sys/class/powercap/intel-rapl:"

static int set_of(const char *name)
{
	int set = PAPI_NULL;

	MUST(!PAPI_create_eventset(&set) && !PAPI_add_named_event(set, name));
	return set;
}

static int code_of(const char *name)
{
	int code;

	MUST(!PAPI_event_name_to_code(name, &code));
	return code;
}

FIXTURE(components){};

FIXTURE_SETUP(components)
{
	REQUIRE_GUEST("the emulator's energy");
	REQUIRE(!access(ZONE "1", F_OK), "powercap on two packages");
	MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
}

FIXTURE_TEARDOWN(components)
{
}

static long zone_value(const char *zone, const char *file)
{
	char path[128];
	long value;

	sprintf(path, ZONE "%s/%s", zone, file);
	MUST(read_setting(path, &value));
	return value;
}

/* Uses a whole range of the register in three parts, so that it must wrap. */
static void compare(struct __test_metadata *_metadata, const char *name,
		    const char *zone, int cpu)
{
	long range = zone_value(zone, "max_energy_range_uj");
	long last = zone_value(zone, "energy_uj"), theirs = 0, wraps = 0;
	int set = set_of(name);
	long long ours;

	pin_to_cpu(cpu);
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	for (int i = 0; i < 3; i++) {
		long now;

		emulator_use_energy(range / 3 + MICRO);
		ASSERT_EQ(PAPI_OK, PAPI_read(set, &ours));
		now = zone_value(zone, "energy_uj");
		wraps += now < last;
		theirs += now - last + (now < last ? range : 0);
		last = now;
	}
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, NULL));
	TH_LOG("%s: %lld uJ, and powercap %ld", name, ours / 1000, theirs);
	EXPECT_LE(1, wraps);
	/* Its unit is in whole nanojoules, and for DRAM 15,300 for 15,259. */
	EXPECT_GE(theirs / (strstr(name, "DRAM") ? 300 : 10000),
		  llabs(ours / 1000 - theirs));
}

TEST_F(components, energy_agrees_with_powercap_across_a_wrap)
{
	compare(_metadata, "rapl:::PACKAGE_ENERGY:PACKAGE0", "0", 0);
	compare(_metadata, "PACKAGE_ENERGY:PACKAGE1", "1", 3);
	if (!strncmp(machine_name(), "intel", 5)) {
		compare(_metadata, "rapl:::PP0_ENERGY:PACKAGE1", "1:0", 2);
		compare(_metadata, "rapl:::DRAM_ENERGY:PACKAGE1", "1:1", 2);
	}
}

TEST_F(components, every_listed_event_reads_in_one_set)
{
	int index = PAPI_get_component_index("rapl"), code = PAPI_NATIVE_MASK;
	const PAPI_component_info_t *component = PAPI_get_component_info(index);
	int set = set_of("rapl:::PACKAGE_ENERGY"), count = 0;
	bool intel = !strncmp(machine_name(), "intel", 5);
	static PAPI_event_info_t info;
	long long values[64];
	double watts;

	for (int error = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, index);
	     !error; error = PAPI_enum_event(&code, PAPI_ENUM_EVENTS), count++)
		ASSERT_EQ(PAPI_OK, PAPI_add_event(set, code));
	/* Each package's quantities, as they are and raw. */
	EXPECT_EQ(2 * (intel ? 7 : 2) * 2, count);
	EXPECT_EQ(count, component->num_native_events);
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	sleep_ms(100);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	/* The sum is rounded once. */
	EXPECT_GE(1, llabs(values[0] - values[1] - values[2]));
	EXPECT_LT(values[1], values[2]);
	EXPECT_EQ(PAPI_ENOEVNT,
		  PAPI_add_named_event(set, "rapl:::PP0_ENERGY:PACKAGE2"));
	EXPECT_EQ(PAPI_EINVAL, PAPI_add_named_event(set, "PAPI_TOT_INS"));
	if (!intel)
		return;
	MUST(!PAPI_get_event_info(code_of("THERMAL_SPEC:PACKAGE0"), &info));
	EXPECT_EQ(PAPI_DATATYPE_FP64, info.data_type);
	EXPECT_STREQ("W", info.units);
	memcpy(&watts, &values[7], sizeof(watts));
	EXPECT_TRUE(watts == 150);
}

static int overflows[3], sets[3];

static void on_overflow(int set, void *address, long long vector, void *context)
{
	for (int i = 0; i < 3; i++)
		overflows[i] += set == sets[i];
}

TEST_F(components, three_sets_count_and_overflow_in_one_thread)
{
	const char *names[] = { "PAPI_TOT_INS", "sde:::L::steps",
				"rapl:::PACKAGE_ENERGY_CNT" };
	const int thresholds[] = { 100 * PASSES * SPIN_INSTRUCTIONS, 2,
				   1 << 24 };
	long long values[3];
	void *steps;

	MUST(!papi_sde_create_counter(papi_sde_init("L"), "steps", 0, &steps));
	for (int i = 0; i < 3; i++) {
		sets[i] = set_of(names[i]);
		ASSERT_EQ(PAPI_OK,
			  PAPI_overflow(sets[i], code_of(names[i]),
					thresholds[i], 0, on_overflow));
		ASSERT_EQ(PAPI_OK, PAPI_start(sets[i]));
	}
	/* That passes the threshold once, in units of 2^-14 J or 2^-16 J. */
	emulator_use_energy(1100 * MICRO);
	for (int i = 0; i < 4; i++) {
		workload_spin(50 * PASSES);
		papi_sde_inc_counter(steps, 1);
	}
	for (int i = 0; i < 3; i++)
		ASSERT_EQ(PAPI_OK, PAPI_stop(sets[i], &values[i]));
	EXPECT_EQ(2, overflows[0]);
	EXPECT_EQ(1, overflows[1]);
	EXPECT_EQ(1, overflows[2]);
	EXPECT_EQ(4, values[1]);
}

TEST_F(components, energy_needs_the_privilege_but_not_the_processors_component)
{
	int index = PAPI_get_component_index("rapl"), set;

	PAPI_shutdown();
	MUST(!PAPI_disable_component(0));
	MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
	set = set_of("rapl:::PACKAGE_ENERGY");
	EXPECT_EQ(PAPI_OK, PAPI_start(set) ?: PAPI_stop(set, NULL));
	become_member();
	EXPECT_EQ(PAPI_ECMP_DISABLED, PAPI_start(set));
	EXPECT_NE(NULL, strstr(pmuctr_last_error(), "CAP_PERFMON"));
	EXPECT_EQ(PAPI_EPERM, PAPI_get_component_info(index)->disabled);
}

static long long reported(const char *report, const char *name)
{
	const char *line = strstr(strstr(report, "\"threads\""), name);

	MUST(line);
	line += strlen(name);
	return strtoll(line + strcspn(line, "0123456789"), NULL, 10);
}

TEST_F(components, a_region_takes_a_mix)
{
	char folder[] = "/tmp/mixXXXXXX", report[8192] = "";
	glob_t reports;
	pid_t child;
	FILE *file;

	MUST(mkdtemp(folder) && !chdir(folder));
	child = fork_child();
	if (!child) {
		void *steps;

		setenv("PAPI_EVENTS",
		       "sde:::L::steps,rapl:::PACKAGE_ENERGY,PAPI_TOT_INS", 1);
		papi_sde_create_counter(papi_sde_init("L"), "steps", 0, &steps);
		MUST(!PAPI_hl_region_begin("mix"));
		emulator_use_energy(1000 * MICRO);
		papi_sde_inc_counter(steps, 3);
		workload_spin(PASSES);
		exit(PAPI_hl_region_end("mix") || PAPI_hl_stop());
	}
	ASSERT_EQ(0, wait_for_child(child));
	MUST(!glob("papi_hl_output/*.json", 0, NULL, &reports));
	file = fopen(reports.gl_pathv[0], "r");
	MUST(file && fread(report, 1, sizeof(report) - 1, file));
	EXPECT_EQ(3, reported(report, "sde:::L::steps"));
	EXPECT_EQ(1000,
		  reported(report, "rapl:::PACKAGE_ENERGY") / 1000 / MICRO);
	/* The other components are read outside the processor's counts. */
	EXPECT_EQ(PASSES * SPIN_INSTRUCTIONS / 1000,
		  reported(report, "PAPI_TOT_INS") / 1000);
}

TEST_HARNESS_MAIN
