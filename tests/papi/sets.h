/* SPDX-License-Identifier: GPL-2.0 */
/* Shorthands for tests of event sets. One that fails aborts the test. */
#ifndef TESTS_SETS_H
#define TESTS_SETS_H

#include <pmuctr.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "tolerance.h"

/* A sanitizer makes a call, or the end of a thread, many times longer. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#undef CALL_OVERHEAD
#define CALL_OVERHEAD 150000
#endif

/* gcov's own counting makes some paths a few instructions longer than others. */
#ifdef COVERAGE
#define REQUIRE_EVEN_OVERHEAD() REQUIRE(false, "a library without gcov")
#else
#define REQUIRE_EVEN_OVERHEAD()
#endif

/* The most that the library adds between two readings, off its fast path. */
#define LIBRARY_OVERHEAD (6 * CALL_OVERHEAD)

/* Long enough that the overheads are small beside it, and soon over. */
#define PASSES 1000000LL
#define SPUN (PASSES * SPIN_INSTRUCTIONS)

/* For set-up, and for threads, where the harness's macros do not work. */
#define CALL(call) check_call(call, __FILE__, __LINE__, #call)
void report_call(int result, const char *file, int line, const char *call);

static inline void check_call(int result, const char *file, int line,
			      const char *call)
{
	if (result != PAPI_OK)
		report_call(result, file, line, call);
}

/* Expects an error, and @words in the sentence that explains it. */
#define EXPECT_REFUSAL(code, words, call)       \
	do {                                    \
		EXPECT_EQ(code, call);          \
		EXPECT_TRUE(reason_has(words)); \
	} while (0)
bool reason_has(const char *words);
bool text_has(const char *text, const char *words);

/* A new set of these events. All initialise the library if need be. */
#define SET_OF(...) set_of((const int[]){ __VA_ARGS__, 0 })
int set_of(const int *events);
int empty_set(void);
void destroy_set(int set);

/* Adds distinct events that any general counter takes; returns how many fit. */
int add_raw_events(int set, int most);

int set_domain(int set, int domain);
int set_inherit(int set);
int set_cpu(int set, int cpu);
int state_of(int set);

/* The value of a set's only event: now, and over workload_spin(@passes). */
long long value_of(int set);
long long count_spin(int set, uint64_t passes);

/* Whether init and the timers work, but counting is refused with @words. */
bool is_disabled_because(const char *words);

pthread_t start_thread(void *(*function)(void *), void *argument);
void *join_thread(pthread_t thread);

/* The library's descriptor of the device, or -1; and its mapped pages. */
int find_descriptor(void);
int count_pages(void);

#endif
