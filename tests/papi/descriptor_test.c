// SPDX-License-Identifier: GPL-2.0
/* A program that closes the library's descriptor gets an error or a right count. */
#include <fcntl.h>

#include "sets.h"
#include "support.h"

/* As a daemon does. Returns the number, which now means another file. */
static int replace_descriptor(void)
{
	int fd = find_descriptor();

	MUST(fd >= 0 && !close(fd));
	MUST(open("/dev/null", O_RDWR) == fd);
	return fd;
}

TEST(a_threads_own_set_counts_on)
{
	int set = SET_OF(PAPI_TOT_INS), other = SET_OF(PAPI_TOT_CYC),
	    fd = find_descriptor();
	long long value;

	CALL(PAPI_start(set));
	workload_spin(PASSES);
	close(fd);
	workload_spin(PASSES);
	EXPECT_EQ(PAPI_OK, PAPI_stop(set, &value));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, 2 * SPUN, CALL_OVERHEAD, value);
	EXPECT_COUNT(COUNT_CYCLES, SPUN, CALL_OVERHEAD,
		     count_spin(other, PASSES));
	EXPECT_EQ(1, count_pages());
}

TEST(an_attached_set_reports_the_loss_and_can_start_again)
{
	int set = SET_OF(PAPI_TOT_INS), other = SET_OF(PAPI_TOT_INS);
	long long value;

	CALL(PAPI_attach(set, gettid()));
	CALL(PAPI_start(set));
	replace_descriptor();
	EXPECT_REFUSAL(PAPI_ECLOST, "closed the library's descriptor",
		       PAPI_read(set, &value));
	/* A context on the new descriptor may get the number of the lost one. */
	CALL(PAPI_attach(other, gettid()));
	CALL(PAPI_start(other));
	EXPECT_EQ(PAPI_ECLOST, PAPI_reset(set));
	EXPECT_EQ(PAPI_ECLOST, PAPI_stop(set, &value));
	EXPECT_EQ(PAPI_ECLOST, PAPI_read(set, &value));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD,
		     count_spin(set, PASSES));
}

TEST(an_inheriting_set_says_that_it_has_lost_its_children)
{
	int set = SET_OF(PAPI_TOT_INS);

	CALL(set_inherit(set));
	replace_descriptor();
	EXPECT_REFUSAL(PAPI_ECLOST, "closed", PAPI_start(set));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD,
		     count_spin(set, PASSES));
}

static void *read_from_afar(void *set)
{
	long long value;

	return (void *)(long)PAPI_read((long)set, &value);
}

TEST(another_thread_cannot_read_any_more)
{
	long set = SET_OF(PAPI_TOT_INS);

	CALL(PAPI_start(set));
	replace_descriptor();
	EXPECT_EQ(PAPI_ECLOST,
		  (long)join_thread(start_thread(read_from_afar, (void *)set)));
	EXPECT_EQ(PAPI_OK, PAPI_stop(set, NULL));
}

TEST(the_file_that_took_the_number_is_left_alone)
{
	int fd;

	count_spin(SET_OF(PAPI_TOT_INS), 1);
	fd = replace_descriptor();
	PAPI_shutdown();
	EXPECT_EQ(1, write(fd, "x", 1));
}

TEST(closing_a_copy_loses_nothing)
{
	int set = SET_OF(PAPI_TOT_INS);

	CALL(PAPI_add_named_event(set, "perf::TASK-CLOCK"));
	CALL(PAPI_start(set));
	close(dup(find_descriptor()));
	EXPECT_EQ(PAPI_OK, PAPI_stop(set, NULL));
}

TEST_HARNESS_MAIN
