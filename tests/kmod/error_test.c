// SPDX-License-Identifier: GPL-2.0
/* A bad request gets its errno, and the context that it names counts on. */
#include "kmod.h"

#define BAD_ADDRESS 8

FIXTURE(refused)
{
	struct context context;
	struct pmuctr_event events[PMUCTR_MAX_EVENTS + 1];
	struct pmuctr_config config;
	struct pmuctr_open open;
	uint64_t before;
};

FIXTURE_SETUP(refused)
{
	open_self(&self->context);
	count_on(&self->context, 0);
	workload_spin(PASSES);
	self->before = page_value(&self->context, 0);
	/* Valid requests, which each test spoils in one way. */
	self->events[0] = usual_event(1);
	self->config = config_of(&self->context, self->events, 1);
	self->open = (struct pmuctr_open){ .proof = -1 };
}

FIXTURE_TEARDOWN(refused)
{
	EXPECT_GT(page_value(&self->context, 0), self->before);
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

#define ASK(number, argument) \
	request(self->context.device, PMUCTR_IOC_##number, (void *)(argument))

#define BAD_CONFIG(name, error, ...)                          \
	TEST_F(refused, name)                                 \
	{                                                     \
		struct pmuctr_config *config = &self->config; \
		struct pmuctr_event *event = self->events;    \
                                                              \
		(void)event, __VA_ARGS__;                     \
		EXPECT_EQ(error, ASK(CONFIGURE, config));     \
	}

#define BAD_OPEN(name, error, ...)                      \
	TEST_F(refused, name)                           \
	{                                               \
		struct pmuctr_open *open = &self->open; \
                                                        \
		__VA_ARGS__;                            \
		EXPECT_EQ(error, ASK(OPEN, open));      \
	}

/* clang-format off */
BAD_CONFIG(config_of_no_context, ENOENT, config->context = ~0U)
BAD_CONFIG(unknown_config_flag, EINVAL, config->flags |= 1U << 31)
BAD_CONFIG(too_many_events, EINVAL, config->event_count = PMUCTR_MAX_EVENTS + 1)
BAD_CONFIG(huge_event_count, EINVAL, config->event_count = 1U << 29)
BAD_CONFIG(unreadable_events, EFAULT, config->events = BAD_ADDRESS)
BAD_CONFIG(events_in_the_kernel, EFAULT, config->events = -4096ULL)
BAD_CONFIG(reserved_config_field, EINVAL, config->reserved = 1)
BAD_CONFIG(giving_way_without_a_rota, EINVAL, config->flags = PMUCTR_CONFIG_GIVE_WAY)
BAD_CONFIG(unreadable_rota, EFAULT, config->rota = BAD_ADDRESS)
BAD_CONFIG(handler_without_signal, ENOMSG, config->handler = (uintptr_t)workload_spin)
BAD_CONFIG(absent_counter, EINVAL, event->counter = 31)
BAD_CONFIG(absent_dedicated_counter, EINVAL, event->counter = 63, event->code = 0)
BAD_CONFIG(counter_out_of_range, EINVAL, event->counter = 64 + 1)
BAD_CONFIG(counter_used_twice, EINVAL, event[1] = event[0], config->event_count = 2)
BAD_CONFIG(bad_second_event, EINVAL, config->event_count = 2)
BAD_CONFIG(code_on_dedicated_counter, EINVAL, event->counter = PMUCTR_FIXED)
BAD_CONFIG(no_kind, EINVAL, event->kinds = 0)
BAD_CONFIG(absent_kind, EINVAL, event->kinds = 0x80)
BAD_CONFIG(no_mode, EINVAL, event->flags = 0)
BAD_CONFIG(unknown_event_flag, EINVAL, event->flags |= 1U << 15)
BAD_CONFIG(select_without_its_flag, EINVAL, event->select = 1)
BAD_CONFIG(pair_on_odd_counter, EINVAL, event->flags |= PMUCTR_EVENT_PAIR)
BAD_CONFIG(pair_over_another_event, EINVAL, event[1] = usual_event(0),
	   event[1].flags |= PMUCTR_EVENT_PAIR, config->event_count = 2)
BAD_CONFIG(period_without_signal, EINVAL, event->period = PASSES)
BAD_CONFIG(signal_without_period, EINVAL, config->signal = SIGUSR1)
BAD_CONFIG(no_such_signal, EINVAL, event->period = PASSES, config->signal = 65)
BAD_CONFIG(huge_period, EINVAL, event->period = 1ULL << 62, config->signal = SIGUSR1)

BAD_OPEN(unknown_target, EINVAL, open->target = 3)
BAD_OPEN(self_with_id, EINVAL, open->id = 1)
BAD_OPEN(self_with_inherit, EINVAL, open->flags = PMUCTR_OPEN_INHERIT)
BAD_OPEN(reserved_open_field, EINVAL, open->reserved = 1)
BAD_OPEN(misaligned_hint, EINVAL, open->hint = (uintptr_t)&self->before + 4)
BAD_OPEN(unmapped_hint, EFAULT, open->hint = BAD_ADDRESS)
BAD_OPEN(read_only_hint, EFAULT, open->hint = (uintptr_t)workload_spin)
BAD_OPEN(hint_on_the_counter_page, EFAULT, open->hint = (uintptr_t)self->context.page)
BAD_OPEN(unknown_open_flag, EINVAL, open->target = PMUCTR_TARGET_TASK,
	 open->id = gettid(), open->flags = 1U << 31)
BAD_OPEN(no_such_task, ESRCH, open->target = PMUCTR_TARGET_TASK, open->id = INT_MAX)
/* clang-format on */

TEST_F(refused, no_such_cpu)
{
	const int cpus[] = { -1, INT_MIN, INT_MAX, 100000 };

	REQUIRE_ROOT();
	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++) {
		struct pmuctr_registers registers = { .cpu = cpus[i] };
		struct pmuctr_cpu_kind kind = { .cpu = cpus[i] };

		self->open.target = PMUCTR_TARGET_CPU;
		self->open.id = cpus[i];
		EXPECT_EQ(ENODEV, ASK(OPEN, &self->open));
		EXPECT_EQ(ENODEV, ASK(CPU_KIND, &kind));
		EXPECT_EQ(ENODEV, ASK(REGISTERS, &registers));
	}
}

TEST_F(refused, every_code_bit_outside_the_mask)
{
	uint64_t mask = pmu_info()->kinds[0].code_mask;
	uint64_t code = self->events[0].code;
	/* Modes, pin control, interrupt, any thread, enable; the filters. */
	const uint64_t forbidden[] = { [PMUCTR_VENDOR_INTEL] = 0x7b0000,
				       [PMUCTR_VENDOR_AMD] = 0x7b0000,
				       [PMUCTR_VENDOR_ARM] = ~0xffffULL,
				       [PMUCTR_VENDOR_RISCV] = ~0ULL << 58 };

	EXPECT_EQ(0, mask & forbidden[pmu_info()->vendor]);
	for (int bit = 0; bit < 64; bit++) {
		if (mask >> bit & 1)
			continue;
		self->events[0].code = code | 1ULL << bit;
		EXPECT_EQ(EINVAL, ASK(CONFIGURE, &self->config));
	}
}

TEST_F(refused, flops_without_a_pair)
{
	REQUIRE(pmu_info()->flags & PMUCTR_INFO_PAIRS, "AMD's merged pairs");
	self->events[0] = general_event(COUNT_FLOPS, 2);
	EXPECT_EQ(EOPNOTSUPP, ASK(CONFIGURE, &self->config));
}

TEST_F(refused, user_reads_without_a_hint)
{
	struct context other;

	ASSERT_EQ(0, try_open(&other, self->context.device, self->open));
	other.flags = PMUCTR_CONFIG_USER_READ;
	EXPECT_EQ(EINVAL, try_count_on(&other, 1));
	other.flags = 0;
	EXPECT_EQ(0, try_count_on(&other, 1));
}

TEST_F(refused, period_for_an_attached_task)
{
	struct context other;

	attach(&other, gettid(), 0);
	other.signal = SIGUSR1;
	self->events[0].period = PASSES;
	EXPECT_EQ(EINVAL, try_configure(&other, self->events, 1));
}

TEST_F(refused, unknown_requests)
{
	const unsigned long numbers[] = {
		0,
		_IO(PMUCTR_IOC_MAGIC, 200),
		_IOWR(PMUCTR_IOC_MAGIC, _IOC_NRMASK, struct pmuctr_config),
		_IOWR(PMUCTR_IOC_MAGIC + 1, _IOC_NR(PMUCTR_IOC_CONFIGURE),
		      struct pmuctr_config),
	};

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		EXPECT_EQ(ENOTTY, request(self->context.device, numbers[i],
					  &self->config));
}

/* A program built for the first release would misread the page. */
TEST_F(refused, requests_of_the_first_release)
{
	static char argument[_IOC_SIZEMASK];

	for (int number = 0; number < 8; number++)
		for (int direction = 0; direction < 4; direction++)
			for (int size = 0; size <= 512; size += 8)
				ASSERT_EQ(ENOTTY,
					  request(self->context.device,
						  _IOC((unsigned int)direction,
						       PMUCTR_IOC_MAGIC, number,
						       size),
						  argument));
}

TEST_F(refused, arguments_at_a_bad_address)
{
	EXPECT_EQ(EFAULT, ASK(INFO, BAD_ADDRESS));
	EXPECT_EQ(EFAULT, ASK(CPU_KIND, BAD_ADDRESS));
	EXPECT_EQ(EFAULT, ASK(OPEN, BAD_ADDRESS));
	EXPECT_EQ(EFAULT, ASK(CONFIGURE, BAD_ADDRESS));
	EXPECT_EQ(EFAULT, ASK(READ, BAD_ADDRESS));
	EXPECT_EQ(EFAULT, ASK(STOP, BAD_ADDRESS));
	EXPECT_EQ(EFAULT, ASK(PACE, BAD_ADDRESS));
	EXPECT_EQ(EFAULT, ASK(CLOSE, BAD_ADDRESS));
	EXPECT_EQ(EFAULT, try_read(&self->context, 0, (void *)BAD_ADDRESS));
}

TEST_F(refused, bad_fields_of_read_stop_and_close)
{
	struct pmuctr_close close = { self->context.number, .reserved = 1 };
	struct pmuctr_read stop = { self->context.number, .task = 1 };
	struct pmuctr_counts counts;

	EXPECT_EQ(EINVAL, ASK(CLOSE, &close));
	EXPECT_EQ(EINVAL, ASK(STOP, &stop));
	EXPECT_NE(0, try_read(&self->context, 2, &counts));
}

TEST_F(refused, a_pace_or_a_ledger_without_a_rota)
{
	struct pmuctr_pace pace = { .context = self->context.number };
	struct pmuctr_counts counts;
	__u64 ledger[1];
	struct pmuctr_read read = { .context = self->context.number,
				    .counts = (uintptr_t)&counts,
				    .ledger = (uintptr_t)ledger,
				    .ledger_length = 1 };

	EXPECT_EQ(EINVAL, ASK(PACE, &pace));
	EXPECT_EQ(EINVAL, ASK(READ, &read));
	EXPECT_EQ(EINVAL, ASK(STOP, &read));
	read.ledger_length = 0;
	read.reserved = 1;
	EXPECT_EQ(EINVAL, ASK(READ, &read));
}

TEST_F(refused, number_from_another_descriptor)
{
	struct pmuctr_read stop = { .context = self->context.number };
	struct pmuctr_counts counts;
	struct context other;

	open_self(&other);
	other.number = self->context.number;
	EXPECT_EQ(ENOENT, try_count_on(&other, 1));
	EXPECT_EQ(ENOENT, try_read(&other, 0, &counts));
	EXPECT_EQ(ENOENT, request(other.device, PMUCTR_IOC_STOP, &stop));
	EXPECT_EQ(ENOENT, try_close(&other));
	EXPECT_EQ(MAP_FAILED, map_page(&other, PROT_READ, MAP_SHARED));
}

TEST_F(refused, closed_context)
{
	struct pmuctr_counts counts;
	struct context other;

	open_self_on(&other, self->context.device);
	ASSERT_EQ(0, try_close(&other));
	EXPECT_EQ(ENOENT, try_close(&other));
	EXPECT_EQ(ENOENT, try_count_on(&other, 1));
	EXPECT_EQ(ENOENT, try_read(&other, 0, &counts));
}

TEST_F(refused, longer_argument_unless_the_rest_is_zero)
{
	struct pmuctr_counts counts;
	struct longer {
		struct pmuctr_read read;
		char future[24];
	} longer = { .read = { .context = self->context.number,
			       .counts = (uintptr_t)&counts } };
	unsigned long number =
		_IOW(PMUCTR_IOC_MAGIC, _IOC_NR(PMUCTR_IOC_READ), struct longer);

	ASSERT_EQ(0, request(self->context.device, number, &longer));
	EXPECT_GE(counts.value[0], self->before);
	longer.future[23] = 1;
	EXPECT_EQ(E2BIG, request(self->context.device, number, &longer));
}

TEST_F(refused, shorter_argument_than_the_first_version)
{
	unsigned long number =
		_IOWR(PMUCTR_IOC_MAGIC, _IOC_NR(PMUCTR_IOC_CONFIGURE), __u32);

	EXPECT_NE(0, request(self->context.device, number, &self->config));
}

/* Else the tests above could be refused for the wrong reason. */
TEST_F(refused, nothing_that_is_left_unspoilt)
{
	struct context other;

	ASSERT_EQ(0, try_open(&other, self->context.device, self->open));
	open_self_on(&other, self->context.device);
	self->config.context = other.number;
	EXPECT_EQ(0, ASK(CONFIGURE, &self->config));
}

TEST_HARNESS_MAIN
