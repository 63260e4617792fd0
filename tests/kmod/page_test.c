// SPDX-License-Identifier: GPL-2.0
/* The counter page: what may be done with it, and when it may be used. */
#include <fcntl.h>
#include <sched.h>

#include "kmod.h"

FIXTURE(page)
{
	struct context context;
	void *address;
};

FIXTURE_SETUP(page)
{
	open_self(&self->context);
	count_on(&self->context, 0);
	self->address = (void *)self->context.page;
}

FIXTURE_TEARDOWN(page)
{
}

TEST_F_SIGNAL(page, a_store_faults, SIGSEGV)
{
	*(volatile char *)self->address = 1;
}

TEST_F(page, cannot_be_made_writable)
{
	const int writable = PROT_READ | PROT_WRITE;
	int memory = open("/proc/self/mem", O_RDWR);

	EXPECT_EQ(MAP_FAILED, map_page(&self->context, writable, MAP_SHARED));
	EXPECT_EQ(-1, mprotect(self->address, getpagesize(), writable));
	ASSERT_GE(memory, 0);
	EXPECT_EQ(-1, pwrite(memory, "x", 1, (uintptr_t)self->address));
	EXPECT_EQ(EFAULT, try_read(&self->context, 0, self->address));
}

TEST_F(page, is_one_page)
{
	size_t size = getpagesize();

	EXPECT_EQ(MAP_FAILED,
		  mmap(NULL, 2 * size, PROT_READ, MAP_SHARED,
		       self->context.device, self->context.number * size));
	EXPECT_EQ(MAP_FAILED,
		  mremap(self->address, size, 2 * size, MREMAP_MAYMOVE));
}

TEST_F(page, offset_is_not_cut_to_32_bits)
{
	off_t offset = ((1LL << 32) + self->context.number) * getpagesize();

	EXPECT_EQ(MAP_FAILED, mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED,
				   self->context.device, offset));
}

TEST_F(page, holds_nothing_else)
{
	const char *bytes = self->address;

	sleep_ms(1);
	for (int i = sizeof(struct pmuctr_page); i < getpagesize(); i++)
		ASSERT_EQ(0, bytes[i]);
}

TEST_F(page, only_for_a_threads_own_context)
{
	struct context attached;

	attach(&attached, gettid(), 0);
	EXPECT_EQ(MAP_FAILED, map_page(&attached, PROT_READ, MAP_SHARED));
}

TEST_F(page, agrees_with_the_ioctl)
{
	for (int i = 0; i < 100; i++) {
		uint64_t first = page_value(&self->context, 0);
		uint64_t second = ioctl_value(&self->context, 0);
		uint64_t third = page_value(&self->context, 0);

		ASSERT_LT(first, second);
		ASSERT_LT(second, third);
		ASSERT_COUNT(usual_type(), 0, CALL_OVERHEAD, third - first);
		if (i % 10 == 0)
			sleep_ms(1);
	}
}

TEST_F(page, sequence_advances_at_a_switch)
{
	__u32 before = self->context.page->sequence;

	sleep_ms(10);
	EXPECT_NE(before, self->context.page->sequence);
	EXPECT_TRUE(page_is_readable(&self->context));
}

TEST_F(page, sequence_advances_at_a_configuration)
{
	__u32 before = self->context.page->sequence;

	count_on(&self->context, 0);
	EXPECT_NE(before, self->context.page->sequence);
	EXPECT_TRUE(page_is_readable(&self->context));
}

TEST_F(page, odd_without_user_reads)
{
	self->context.flags = 0;
	count_on(&self->context, 0);
	EXPECT_FALSE(page_is_readable(&self->context));
}

TEST_F(page, outlives_its_context)
{
	ASSERT_EQ(0, try_close(&self->context));
	sleep_ms(PARKING_MS);
	EXPECT_FALSE(page_is_readable(&self->context));
}

TEST_F(page, says_when_the_descriptor_was_closed)
{
	close(open_device());
	EXPECT_EQ(0, self->context.page->closed);
	close(self->context.device);
	EXPECT_EQ(1, self->context.page->closed);
	/* The mapping keeps the context. */
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

TEST_F(page, counting_goes_on_without_the_mapping)
{
	ASSERT_EQ(0, munmap(self->address, getpagesize()));
	sleep_ms(1);
	self->context.page = map_page(&self->context, PROT_READ, MAP_SHARED);
	ASSERT_NE(MAP_FAILED, (void *)self->context.page);
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

static int do_nothing(void *argument)
{
	return 0;
}

/* A child on the parent's memory and, so, its thread-local storage. */
static void share_memory(int flags)
{
	static char stack[65536] __attribute__((aligned(16)));
	pid_t child = clone(do_nothing, stack + sizeof(stack),
			    CLONE_VM | SIGCHLD | flags, NULL);

	MUST(child > 0);
	MUST(wait_for_child(child) == 0);
}

TEST_F(page, odd_after_vfork_until_the_next_ioctl)
{
	share_memory(CLONE_VFORK);
	EXPECT_FALSE(page_is_readable(&self->context));
	EXPECT_SPIN(PASSES, count_spin(ioctl_value, &self->context, PASSES));
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

static int look_at_parents_page(void *context)
{
	struct pmuctr_counts counts;

	/* This ioctl is not the thread's own. */
	try_read(context, 0, &counts);
	return page_is_readable(context);
}

TEST_F(page, odd_for_a_vfork_child)
{
	static char stack[65536] __attribute__((aligned(16)));
	pid_t child = clone(look_at_parents_page, stack + sizeof(stack),
			    CLONE_VM | CLONE_VFORK | SIGCHLD, &self->context);

	ASSERT_GT(child, 0);
	EXPECT_EQ(0, wait_for_child(child));
}

TEST_F(page, odd_for_good_after_sharing_thread_storage)
{
	share_memory(0);
	count_on(&self->context, 0);
	EXPECT_SPIN(PASSES, count_spin(ioctl_value, &self->context, PASSES));
	EXPECT_FALSE(page_is_readable(&self->context));
}

TEST_F(page, even_after_a_new_thread_or_process)
{
	end_worker(start_thread());
	end_worker(start_process());
	EXPECT_SPIN(PASSES, count_spin(page_value, &self->context, PASSES));
}

static volatile bool meddling;

static void job_meddle(uint64_t address)
{
	struct context context = *(struct context *)address;

	for (int i = 0; i < 300; i++) {
		stop_counts(&context);
		usleep(i % 7 * 5);
		count_on(&context, 0);
		usleep(i % 11 * 5);
	}
	meddling = false;
}

/* The reader would die of SIGILL or SIGSEGV. */
static uint64_t read_while_meddled_with(struct context *context, int cpu)
{
	struct worker *meddler = start_thread();
	uint64_t reads = 0, value;

	pin_to_cpu(0);
	worker_call(meddler, job_pin, cpu);
	meddling = true;
	worker_begin(meddler, job_meddle, (uintptr_t)context);
	while (meddling) {
		if (!try_page_value(context, 0, &value))
			continue;
		/* Half an old snapshot and half a new would be far off. */
		MUST(value < 1U << 30);
		reads++;
	}
	return reads;
}

TEST_F(page, access_survives_stops_from_the_same_cpu)
{
	EXPECT_GT(read_while_meddled_with(&self->context, 0), 0);
}

TEST_F(page, access_survives_stops_from_another_cpu)
{
	REQUIRE_CPUS(2);
	EXPECT_GT(read_while_meddled_with(&self->context, 1), 0);
}

TEST_HARNESS_MAIN
