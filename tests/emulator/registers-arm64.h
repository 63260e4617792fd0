/* SPDX-License-Identifier: GPL-2.0 */
#define read_register(name)                                   \
	({                                                    \
		uint64_t value;                               \
		asm volatile("mrs %0, " #name : "=r"(value)); \
		value;                                        \
	})

TEST_SIGNAL(counters_are_closed_to_users, SIGILL)
{
	read_register(pmccntr_el0);
}

TEST(accesses_are_reported)
{
	uint64_t reads, writes;
	int fd;

	pin_to_cpu(0);
	writes = read_register(s3_3_c15_c15_1);
	fd = open_code(event_code(INSTRUCTIONS, 0), 0);
	EXPECT_GT(read_register(s3_3_c15_c15_1), writes);

	reads = read_register(s3_3_c15_c15_0);
	for (int i = 0; i < 10; i++)
		read_event(fd);
	/* Being switched out adds a few. */
	EXPECT_GE(read_register(s3_3_c15_c15_0) - reads, 10);
	EXPECT_LT(read_register(s3_3_c15_c15_0) - reads, 20);
}
