// SPDX-License-Identifier: GPL-2.0
/* Where we do more than PAPI's libsde, or otherwise. None of it needs a PMU. */
#include <dlfcn.h>
#include <papi.h>
#include <pmuctr.h>
#include <pthread.h>
#include <sde_lib.h>

#include "support.h"

#define THREADS 4
#define ROUNDS 20000

static papi_handle_t library;
static long long a = 10, b = 20, values[8];

/* A set of the events in @names, which spaces separate. */
static int stopped_set(const char *names)
{
	int set = PAPI_NULL;
	char *rest = strdupa(names), *name, whole[64];

	MUST(!PAPI_create_eventset(&set));
	while ((name = strsep(&rest, " "))) {
		sprintf(whole, "sde:::%s%s",
			strstr(name, "::") ? "" : "L::", name);
		MUST(!PAPI_add_named_event(set, whole));
	}
	return set;
}

static int running_set(const char *names)
{
	int set = stopped_set(names);

	MUST(!PAPI_start(set));
	return set;
}

static void offer(const char *name, int mode, long long *variable)
{
	MUST(!papi_sde_register_counter(library, name, mode, PAPI_SDE_long_long,
					variable));
}

static int join(const char *name, const char *group, int operation)
{
	return papi_sde_add_counter_to_group(library, name, group, operation);
}

FIXTURE(sde){};

FIXTURE_SETUP(sde)
{
	MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
	library = papi_sde_init("L");
	offer("a", PAPI_SDE_DELTA, &a);
	offer("b", PAPI_SDE_DELTA | PAPI_SDE_RW, &b);
}

FIXTURE_TEARDOWN(sde)
{
}

TEST_F(sde, groups_count_from_the_start)
{
	int set;

	for (int i = 0; i < 2; i++)
		MUST(!join("a", "sum", PAPI_SDE_SUM) &&
		     !join("b", "sum", PAPI_SDE_SUM));
	MUST(!join("a", "min", PAPI_SDE_MIN) &&
	     !join("b", "min", PAPI_SDE_MIN));
	set = running_set("sum min");
	a += 3;
	b += 4;
	ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
	EXPECT_EQ(7, values[0]);
	EXPECT_EQ(3, values[1]);
	MUST(!join("sum", "outer", PAPI_SDE_SUM));
	EXPECT_EQ(SDE_EINVAL, join("outer", "sum", PAPI_SDE_SUM));
	EXPECT_EQ(SDE_EINVAL, join("a", "sum", PAPI_SDE_MAX));
}

TEST_F(sde, sets_keep_their_own_bases)
{
	int first = running_set("a"), second;

	a += 5;
	second = running_set("a");
	a += 2;
	ASSERT_EQ(PAPI_OK, PAPI_reset(second));
	a++;
	ASSERT_EQ(PAPI_OK,
		  PAPI_stop(first, values) ?: PAPI_stop(second, values + 1));
	EXPECT_EQ(8, values[0]);
	EXPECT_EQ(1, values[1]);
}

TEST_F(sde, doubles_accumulate_as_doubles)
{
	double real = 1, sum = 0.5;
	PAPI_event_info_t info;
	int set, code;

	MUST(!papi_sde_register_counter(library, "real", 0, PAPI_SDE_double,
					&real));
	set = running_set("real");
	real += 0.25;
	memcpy(values, &sum, sizeof(sum));
	ASSERT_EQ(PAPI_OK, PAPI_accum(set, values));
	memcpy(&sum, values, sizeof(sum));
	EXPECT_TRUE(sum == 0.75);
	MUST(!PAPI_event_name_to_code("sde:::L::real", &code));
	MUST(!PAPI_get_event_info(code, &info));
	EXPECT_EQ(PAPI_DATATYPE_FP64, info.data_type);
	EXPECT_EQ(PAPI_get_component_index("sde"), info.component_index);
}

TEST_F(sde, a_write_changes_only_a_writable_variable)
{
	int set = running_set("a b");

	values[0] = values[1] = 100;
	ASSERT_EQ(PAPI_OK, PAPI_write(set, values));
	EXPECT_EQ(10, a++);
	EXPECT_EQ(100, b++);
	ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
	EXPECT_EQ(101, values[0]);
	EXPECT_EQ(101, values[1]);
}

TEST_F(sde, a_count_outlives_its_registration)
{
	int set = running_set("a A");
	long long again = 0;

	a += 3;
	MUST(!papi_sde_unregister_counter(library, "a"));
	a += 100;
	offer("a", PAPI_SDE_DELTA, &again);
	again += 4;
	MUST(!papi_sde_shutdown(library));
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	EXPECT_EQ(7, values[0]);
	/* Case matters. */
	EXPECT_EQ(-1, values[1]);
	ASSERT_EQ(PAPI_OK, PAPI_start(set) ?: PAPI_stop(set, values));
	EXPECT_EQ(-1, values[0]);
}

TEST_F(sde, a_variable_that_comes_back_counts_once)
{
	int set = running_set("a");

	a += 3;
	MUST(!papi_sde_shutdown(library));
	offer("a", PAPI_SDE_DELTA, &a);
	a += 4;
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	EXPECT_EQ(7, values[0]);
}

TEST_F(sde, an_event_that_has_gone_accumulates_nothing)
{
	int set = running_set("a");
	long long sum = 0;

	a += 5;
	MUST(!papi_sde_unregister_counter(library, "a"));
	for (int i = 0; i < 3; i++)
		ASSERT_EQ(PAPI_OK, PAPI_accum(set, &sum));
	EXPECT_EQ(5, sum);
	ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
	EXPECT_EQ(0, values[0]);
}

TEST_F(sde, a_count_is_written_while_its_event_is_gone)
{
	int set = running_set("b misspelt");

	b += 5;
	MUST(!papi_sde_unregister_counter(library, "b"));
	values[0] = values[1] = 100;
	ASSERT_EQ(PAPI_OK, PAPI_write(set, values));
	EXPECT_EQ(25, b);
	ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
	EXPECT_EQ(100, values[0]);
	EXPECT_EQ(-1, values[1]);
	offer("b", PAPI_SDE_DELTA | PAPI_SDE_RW, &b);
	b++;
	ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
	EXPECT_EQ(101, values[0]);
}

static void use_and_unload(bool tidy)
{
	void *demo = dlopen("./instrumented/libdemo.so", RTLD_NOW);

	MUST(demo);
	((void (*)(void))dlsym(demo, "demo_register"))();
	((void (*)(long long))dlsym(demo, "demo_step"))(5);
	if (tidy)
		((void (*)(void))dlsym(demo, "demo_shutdown"))();
	MUST(!dlclose(demo));
}

TEST_F(sde, a_library_may_be_unloaded)
{
	int set = running_set("Demo::steps Demo::twice Demo::sum");

	use_and_unload(true);
	use_and_unload(true);
	ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
	EXPECT_EQ(10, values[0]);
	EXPECT_EQ(20, values[1]);
	EXPECT_EQ(12, values[2]);
	use_and_unload(false);
	EXPECT_EQ(PAPI_ECLOST, PAPI_read(set, values));
	EXPECT_NE(NULL, strstr(pmuctr_last_error(), "papi_sde_shutdown()"));
	ASSERT_EQ(PAPI_OK, PAPI_reset(set));
	use_and_unload(true);
	ASSERT_EQ(PAPI_OK, PAPI_read(set, values));
	EXPECT_EQ(5, values[0]);
}

static void *counter, *recorder, *elements;

static void *work(void *unused)
{
	for (long long i = 0; i < ROUNDS; i++)
		MUST(!papi_sde_inc_counter(counter, 1) &&
		     !papi_sde_record(recorder, sizeof(i), &i) &&
		     !papi_sde_counting_set_insert(elements, 1, 1, "x", 0));
	return NULL;
}

static void create_all(void)
{
	MUST(!papi_sde_create_counter(library, "c", 0, &counter));
	MUST(!papi_sde_create_recorder(library, "r", sizeof(long long),
				       papi_sde_compare_long_long, &recorder));
	MUST(!papi_sde_create_counting_set(library, "s", &elements));
}

TEST_F(sde, threads_lose_nothing_and_children_find_no_lock_held)
{
	pthread_t threads[THREADS];
	int set;

	create_all();
	set = running_set("c r:CNT r:MED s");
	for (int i = 0; i < THREADS; i++)
		MUST(!pthread_create(&threads[i], NULL, work, NULL));
	for (int i = 0; i < THREADS; i++) {
		pid_t child = fork_child();

		if (!child) {
			MUST(PAPI_stop(set, NULL) == PAPI_ECLOST);
			MUST(!PAPI_start(set));
			work(NULL);
			_exit(PAPI_stop(set, values) || values[0] != ROUNDS);
		}
		EXPECT_EQ(0, wait_for_child(child));
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	EXPECT_EQ(THREADS * ROUNDS, values[0]);
	EXPECT_EQ(THREADS * ROUNDS, values[1]);
	EXPECT_EQ(ROUNDS / 2, *(long long *)values[2]);
	EXPECT_EQ(THREADS * ROUNDS, ((cset_list_object_t *)values[3])->count);
}

static volatile long long vectors;

static void on_overflow(int set, void *address, long long vector, void *context)
{
	vectors |= vector;
}

TEST_F(sde, a_variable_is_polled_for_overflow)
{
	int set = stopped_set("a b"), code;

	MUST(!PAPI_event_name_to_code("sde:::L::b", &code));
	ASSERT_EQ(PAPI_OK, PAPI_overflow(set, code, 10, 0, on_overflow));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	b += 10;
	while (!vectors)
		;
	EXPECT_EQ(2, vectors);
	EXPECT_EQ(PAPI_OK, PAPI_stop(set, NULL));
}

TEST_F(sde, a_walk_of_native_events_begins_with_the_processors)
{
	int first, code = PAPI_NATIVE_MASK;

	MUST(!PAPI_event_name_to_code("sde:::L::a", &first));
	ASSERT_EQ(PAPI_NATIVE_MASK, first);
	EXPECT_TRUE(PAPI_enum_event(&code, PAPI_ENUM_FIRST) || code != first);
	ASSERT_EQ(PAPI_OK, PAPI_enum_event(&first, PAPI_ENUM_EVENTS));
	MUST(!PAPI_event_name_to_code("sde:::L::b", &code));
	EXPECT_EQ(code, first);
}

TEST_F(sde, mistakes_are_refused)
{
	char name[2000] = "sde:::L::";
	int code;

	create_all();
	EXPECT_EQ(SDE_EINVAL, papi_sde_record(recorder, 4, &a));
	EXPECT_EQ(SDE_EINVAL, papi_sde_record(counter, 8, &a));
	EXPECT_EQ(SDE_EINVAL, papi_sde_inc_counter(recorder, 1));
	EXPECT_EQ(SDE_EINVAL, papi_sde_create_counter(library, "a", 0, NULL));
	EXPECT_EQ(SDE_EINVAL,
		  papi_sde_register_counter(library, "n", 0, 9, &a));
	EXPECT_EQ(SDE_EINVAL, join("r", "sum", PAPI_SDE_SUM));
	EXPECT_EQ(SDE_OK, papi_sde_inc_counter(NULL, 1));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_event_name_to_code("sde:::L", &code));
	EXPECT_EQ(PAPI_ECMP, PAPI_attach(stopped_set("a"), getpid()));
	memset(name + strlen(name), 'x', 1500);
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_event_name_to_code(name, &code));
	EXPECT_EQ(SDE_EINVAL, papi_sde_create_counter(library, name, 0, NULL));
	MUST(!papi_sde_shutdown(library));
	EXPECT_EQ(SDE_EINVAL, papi_sde_record(recorder, 8, &a));
}

TEST_HARNESS_MAIN
