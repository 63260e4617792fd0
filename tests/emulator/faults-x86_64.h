/* SPDX-License-Identifier: GPL-2.0 */
/* Each kind of wrong access faults. */

struct wrong_write {
	const char *machine;
	uint32_t msr;
	uint64_t value;
};

TEST(reserved_bits_fault)
{
	static const struct wrong_write writes[] = {
		{ "intel", 0x186, BIT(32) }, /* in a transaction: no TSX */
		{ "intel", 0x186, BIT(34) }, /* adaptive PEBS */
		{ "intel", 0x186, BIT(63) },
		{ "intel", 0x4c1, BIT(48) },
		{ "intel", 0x309, BIT(48) },
		{ "intel", 0x38d, BIT(16) },
		{ "intel", 0x38f, BIT(8) },
		{ "intel", 0x38f, BIT(36) },
		{ "intel", 0x390, BIT(8) },
		{ "intel", 0x391, BIT(63) },
		{ "intel", 0x1a6, BIT(38) }, /* offcore response */
		{ "intel", 0x1a7, BIT(63) },
		{ "intel", 0x3f6, BIT(16) }, /* load latency */
		{ "intel", 0x3f7, BIT(5) }, /* front end */
		{ "intel-hybrid", 0x186, BIT(21) }, /* AnyThread */
		{ "amd", 0xc0010200, BIT(19) },
		{ "amd", 0xc0010200, BIT(21) },
		{ "amd", 0xc0010200, BIT(36) },
		{ "amd", 0xc0010000, BIT(42) },
		{ "amd", 0xc0010201, BIT(48) },
		{ "amd-v2", 0xc0000301, BIT(6) },
		{ "amd-v2", 0xc0000303, BIT(6) },
	};

	pin_to_cpu(0);
	for (int i = 0; i < ARRAY_SIZE(writes); i++) {
		uint64_t value = writes[i].value, before;

		if (!machine_is(writes[i].machine))
			continue;
		before = read_msr(writes[i].msr);
		EXPECT_FALSE(access_msr(writes[i].msr, &value, true))
		TH_LOG("%#lx to MSR %#x", value, writes[i].msr);
		EXPECT_EQ(before, read_msr(writes[i].msr));
		/* It is the bit that faults, not the register. */
		write_msr(writes[i].msr, before);
	}
}

static bool is_absent(uint32_t msr)
{
	uint64_t value = 0;

	return !access_msr(msr, &value, false) &&
	       !access_msr(msr, &value, true);
}

TEST(absent_counters_fault)
{
	for (int cpu = 0; cpu < 2; cpu++) {
		int counters = general_counters(cpu);
		bool p_core = machine_is("intel-hybrid") && !is_e_core(cpu);

		pin_to_cpu(cpu);
		EXPECT_FALSE(is_absent(select_msr(counters - 1)));
		EXPECT_FALSE(is_absent(counter_msr(counters - 1)));
		EXPECT_TRUE(is_absent(select_msr(counters)));
		EXPECT_TRUE(is_absent(counter_msr(counters)));
		EXPECT_TRUE(is_absent(0xc1 + counters));
		EXPECT_EQ(!p_core, is_absent(0x30c)); /* fixed counter 3 */
	}
}

TEST(second_registers_differ_by_core)
{
	for (int cpu = 0; cpu < 2; cpu++) {
		uint64_t value = BIT(14); /* a request that Skylake lacks */

		pin_to_cpu(cpu);
		EXPECT_EQ(machine_is("intel-hybrid"),
			  access_msr(0x1a7, &value, true));
		EXPECT_EQ(machine_is("amd"), is_absent(0x1a6));
		EXPECT_EQ(machine_is("amd") || is_e_core(cpu),
			  is_absent(0x3f7));
	}
}

TEST(unknown_registers_fault)
{
	EXPECT_TRUE(is_absent(0x393));
	EXPECT_TRUE(is_absent(0x1900));
	EXPECT_TRUE(is_absent(0xc0000304));
	EXPECT_EQ(!machine_is("intel"), is_absent(0x38f));
	EXPECT_EQ(!machine_is("amd"), is_absent(0xc0010000));
	EXPECT_EQ(!machine_is("amd-v2"), is_absent(0xc0000301));
}

TEST(read_only_registers_fault)
{
	const uint32_t msrs[] = { 0x345, 0x38e, 0x392, 0xc0000300 };

	for (int i = 0; i < ARRAY_SIZE(msrs); i++) {
		bool present = machine_is(msrs[i] >> 16 ? "amd-v2" : "intel");
		uint64_t value = 0;

		EXPECT_EQ(present, access_msr(msrs[i], &value, false));
		EXPECT_FALSE(access_msr(msrs[i], &value, true));
	}
}

static bool rdpmc_faults(const char *policy, int index)
{
	pid_t child;
	int status;

	set_rdpmc(policy);
	child = fork_child();
	if (!child) {
		/* A handler keeps the fault out of the kernel's log. */
		signal(SIGSEGV, _exit);
		__rdpmc(index);
		_exit(0);
	}
	status = wait_for_child(child);
	set_rdpmc("1");
	return status == SIGSEGV;
}

TEST(rdpmc_needs_permission_and_a_counter)
{
	pin_to_cpu(0);
	EXPECT_FALSE(rdpmc_faults("2", 0));
	EXPECT_TRUE(rdpmc_faults("0", 0));
	EXPECT_TRUE(rdpmc_faults("2", general_counters(0)));
	EXPECT_EQ(machine_is("amd"), rdpmc_faults("2", BIT(30)));
	EXPECT_TRUE(rdpmc_faults("2", BIT(30) + 4));
}
