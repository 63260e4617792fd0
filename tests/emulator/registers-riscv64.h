/* SPDX-License-Identifier: GPL-2.0 */
#include "emulator.h"

TEST_SIGNAL(counters_are_closed_to_users, SIGILL)
{
	asm volatile("csrr t0, hpmcounter3" : : : "t0");
}

TEST(accesses_and_firmware_calls_are_reported)
{
	uint32_t accesses, calls;
	int fd;

	pin_to_cpu(0);
	become_real_time();
	calls = emulator_firmware_calls();
	fd = open_code(event_code(INSTRUCTIONS, 0), 0);
	/* One configures the counter, and one starts it. */
	EXPECT_EQ(calls + 2, emulator_firmware_calls());

	accesses = emulator_register_accesses();
	for (int i = 0; i < 10; i++)
		read_event(fd);
	EXPECT_EQ(accesses + 10, emulator_register_accesses());
	EXPECT_EQ(calls + 2, emulator_firmware_calls());
}
