// SPDX-License-Identifier: GPL-2.0
/* Each allocation that the library makes fails in turn. */
#include <sys/mman.h>
#include <sys/syscall.h>

#include "sets.h"
#include "support.h"

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);

/* The allocation that brings this to 0 fails. */
static int countdown;

static bool fails(void)
{
	if (!countdown || --countdown)
		return false;
	errno = ENOMEM;
	return true;
}

/* These take the place of the C library's for libpapi too. */
void *malloc(size_t size)
{
	return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	return fails() ? NULL : __libc_calloc(count, size);
}

void *mmap(void *address, size_t size, int protection, int flags, int fd,
	   off_t offset)
{
	if (fails())
		return MAP_FAILED;
	return (void *)syscall(SYS_mmap, address, size, protection, flags, fd,
			       offset);
}

static int refusals;

/* A call that lacked memory must have changed nothing, so it can be repeated. */
#define PERSIST(success, call)                                \
	do {                                                  \
		int result = call;                            \
                                                              \
		if (result == PAPI_ENOMEM) {                  \
			refusals++;                           \
			result = call;                        \
		}                                             \
		CALL(result == (success) ? PAPI_OK : result); \
	} while (0)

enum outcome {
	RECOVERED,
	WRONG,
	NOTHING_FAILED
};

static enum outcome count_with_failure(int which)
{
	int set = PAPI_NULL;
	long long values[2];

	countdown = which;
	PERSIST(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	PERSIST(PAPI_OK, PAPI_create_eventset(&set));
	PERSIST(PAPI_OK, PAPI_add_event(set, PAPI_TOT_CYC));
	PERSIST(PAPI_OK, PAPI_add_event(set, PAPI_TOT_INS));
	PERSIST(PAPI_OK, PAPI_start(set));
	workload_spin(1000);
	CALL(PAPI_stop(set, values));
	if (countdown)
		return NOTHING_FAILED;
	return refusals == 1 && count_matches(COUNT_INSTRUCTIONS, 2000,
					      CALL_OVERHEAD, values[1]) ?
		       RECOVERED :
		       WRONG;
}

TEST(a_call_without_memory_fails_and_can_be_repeated)
{
	int outcome, which = 0;

	do {
		pid_t child = fork_child();

		which++;
		if (!child)
			_exit(count_with_failure(which));
		outcome = wait_for_child(child);
	} while (outcome == RECOVERED);
	EXPECT_EQ(NOTHING_FAILED, outcome)
	TH_LOG("at allocation %d", which);
	EXPECT_GT(which, 5);
}

TEST(a_set_that_cannot_grow_keeps_its_events)
{
	int set = SET_OF(PAPI_TOT_INS), spare = empty_set(), added;
	long long values[32];

	CALL(PAPI_set_multiplex(set));
	CALL(PAPI_set_multiplex(spare));
	ASSERT_EQ(16, add_raw_events(spare, 16));
	countdown = 1;
	added = add_raw_events(set, 16);
	EXPECT_LT(added, 16);
	EXPECT_EQ(1 + added, PAPI_num_events(set));
	CALL(PAPI_start(set));
	workload_spin(PASSES);
	CALL(PAPI_stop(set, values));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, SPUN, LIBRARY_OVERHEAD, values[0]);
}

TEST_HARNESS_MAIN
