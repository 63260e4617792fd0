/* SPDX-License-Identifier: GPL-2.0 */
/* All that a test needs, the kernel's harness included. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <kselftest_harness.h>

#include "emulator.h"
#include "machine.h"
#include "tasks.h"
#include "tolerance.h"
#include "workloads.h"

/* These skip the rest of a test, or of a fixture's set-up. */
#define REQUIRE(condition, missing)                        \
	do {                                               \
		if (!(condition))                          \
			SKIP(return, "needs %s", missing); \
	} while (0)

#define REQUIRE_ROOT() REQUIRE(!geteuid(), "root")
#define REQUIRE_CPUS(count) \
	REQUIRE(machine_cpu_count() >= (count), #count " CPUs")
#define REQUIRE_COUNT(type) \
	REQUIRE(count_is_available(type), "a PMU that has " #type)
#define REQUIRE_EXACT(type) \
	REQUIRE(count_is_exact(type), "a PMU that is exact for " #type)
/* For what would disturb somebody's real machine, such as "suspend". */
#define REQUIRE_GUEST(action) \
	REQUIRE(machine_is_emulated(), "a guest, for " action)
/* For a count of all that runs on a CPU. */
#define REQUIRE_QUIET_CPU()                                        \
	do {                                                       \
		REQUIRE_GUEST("a CPU on which nothing else runs"); \
		let_others_finish();                               \
	} while (0)
#define REQUIRE_EMULATOR(action)                              \
	REQUIRE(machine_is_emulated() && !machine_is_stock(), \
		"the project's emulator, for " action)
#define REQUIRE_OPTION(option) \
	REQUIRE(emulator_has(option), "an emulator with " option)

#endif
