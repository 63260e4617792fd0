// SPDX-License-Identifier: GPL-2.0
/* Options, domains and components. */
#include <sys/time.h>

#include "sets.h"
#include "support.h"

#define SYSCALLS 1000
#define IN_USER_MODE (SYSCALLS * SYSCALL_INSTRUCTIONS)
/* No kernel enters and leaves in fewer instructions. */
#define LEAST_IN_KERNEL (SYSCALLS * 30)

static void init(void)
{
	MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
}

static long long count_syscalls(int set)
{
	long long value;

	CALL(PAPI_start(set));
	workload_syscall(SYSCALLS);
	CALL(PAPI_stop(set, &value));
	return value;
}

TEST(only_the_version_and_debugging_work_before_init)
{
	PAPI_option_t option = { .debug = { .level = PAPI_VERB_ECONT } };

	EXPECT_EQ(PAPI_ENOINIT, PAPI_get_opt(PAPI_MAX_HWCTRS, NULL));
	EXPECT_EQ(PAPI_ENOINIT, PAPI_set_domain(PAPI_DOM_USER));
	EXPECT_EQ(PAPI_VERSION, PAPI_get_opt(PAPI_LIB_VERSION, NULL));
	EXPECT_EQ(PAPI_OK, PAPI_set_opt(PAPI_DEBUG, &option));
	option.debug.level = PAPI_QUIET;
	EXPECT_EQ(PAPI_OK, PAPI_get_opt(PAPI_DEBUG, &option));
	EXPECT_EQ(PAPI_VERB_ECONT, option.debug.level);
}

TEST(options_describe_the_machine)
{
	PAPI_option_t option;

	init();
	EXPECT_GE(PAPI_num_hwctrs(), 2);
	EXPECT_EQ(PAPI_num_hwctrs(), PAPI_get_opt(PAPI_MAX_HWCTRS, NULL));
	EXPECT_EQ(PAPI_num_hwctrs(), add_raw_events(empty_set(), 32));
	EXPECT_EQ(0, PAPI_num_cmp_hwctrs(1));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_get_cmp_opt(PAPI_MAX_HWCTRS, NULL, 4));
	EXPECT_GE(PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL), 64);
	EXPECT_EQ(PAPI_get_hardware_info()->ncpu,
		  PAPI_get_opt(PAPI_MAX_CPUS, NULL));
	EXPECT_EQ(PAPI_get_hardware_info()->cpu_max_mhz,
		  PAPI_get_opt(PAPI_CLOCKRATE, NULL));
	CALL(PAPI_get_opt(PAPI_HWINFO, &option));
	EXPECT_EQ(PAPI_get_hardware_info(), option.hw_info);
	CALL(PAPI_get_opt(PAPI_EXEINFO, &option));
	EXPECT_EQ(PAPI_get_executable_info(), option.exe_info);
	CALL(PAPI_get_opt(PAPI_SHLIBINFO, &option));
	EXPECT_GT(option.shlib_info->count, 0);
	CALL(PAPI_get_opt(PAPI_COMPONENTINFO, &option));
	EXPECT_EQ(PAPI_get_component_info(0), option.cmp_info);
	CALL(PAPI_get_opt(PAPI_PRELOAD, &option));
	EXPECT_STREQ("LD_PRELOAD", option.preload.lib_preload_env);
}

TEST(unknown_options_are_refused)
{
	PAPI_option_t option = { 0 };

	init();
	EXPECT_EQ(PAPI_EINVAL, PAPI_get_opt(999, &option));
	EXPECT_EQ(PAPI_EINVAL, PAPI_set_opt(PAPI_HWINFO, &option));
	EXPECT_EQ(PAPI_EINVAL, PAPI_get_opt(PAPI_HWINFO, NULL));
	EXPECT_EQ(PAPI_EINVAL, PAPI_set_opt(PAPI_DOMAIN, NULL));
	EXPECT_REFUSAL(PAPI_ENOSUPP, "range of addresses",
		       PAPI_set_opt(PAPI_DATA_ADDRESS, &option));
}

TEST(timer_options_are_kept)
{
	PAPI_option_t option = { .itimer = { ITIMER_REAL, SIGPROF, 5000, 0 } };

	init();
	EXPECT_REFUSAL(PAPI_EINVAL, "SIGALRM",
		       PAPI_set_opt(PAPI_DEF_ITIMER, &option));
	CALL(PAPI_get_opt(PAPI_DEF_ITIMER, &option));
	EXPECT_EQ(ITIMER_PROF, option.itimer.itimer_num);
	EXPECT_EQ(10000000, option.itimer.ns);
	option.itimer = (PAPI_itimer_option_t){ ITIMER_REAL, SIGALRM, 5000, 0 };
	CALL(PAPI_set_opt(PAPI_DEF_ITIMER, &option));
	option.itimer = (PAPI_itimer_option_t){ .ns = -1 };
	EXPECT_EQ(PAPI_EINVAL, PAPI_set_opt(PAPI_DEF_ITIMER_NS, &option));
	CALL(PAPI_get_opt(PAPI_DEF_ITIMER_NS, &option));
	EXPECT_EQ(SIGALRM, option.itimer.itimer_sig);
	EXPECT_EQ(5000, option.itimer.ns);
}

TEST(multiplexing_is_set_once_with_the_default_turn)
{
	int set = SET_OF(PAPI_TOT_INS);
	PAPI_option_t option = { .multiplex = { .eventset = set,
						.ns = 2000000 } };
	int limit = PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL);

	EXPECT_EQ(PAPI_OK, PAPI_multiplex_init());
	CALL(PAPI_set_opt(PAPI_DEF_MPX_NS, &option));
	EXPECT_EQ(0, PAPI_get_opt(PAPI_MULTIPLEX, &option));
	EXPECT_EQ(PAPI_OK, PAPI_set_multiplex(set));
	EXPECT_EQ(PAPI_EINVAL, PAPI_set_multiplex(set));
	EXPECT_EQ(1, PAPI_get_multiplex(set));
	EXPECT_EQ(1, PAPI_get_opt(PAPI_MULTIPLEX, &option));
	EXPECT_EQ(2000000, option.multiplex.ns);
	EXPECT_EQ(limit - 1, add_raw_events(set, limit));
	EXPECT_TRUE(reason_has("holds at most"));
}

TEST(domains_divide_user_mode_from_the_kernel)
{
	int set = SET_OF(PAPI_TOT_INS);
	PAPI_option_t option = { .domain = { .eventset = set } };
	long long kernel;

	REQUIRE_ROOT();
	EXPECT_EQ(PAPI_DOM_USER, PAPI_get_opt(PAPI_DEFDOM, NULL));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, IN_USER_MODE, CALL_OVERHEAD,
		     count_syscalls(set));
	CALL(set_domain(set, PAPI_DOM_KERNEL));
	kernel = count_syscalls(set);
	EXPECT_GT(kernel, LEAST_IN_KERNEL);
	/* The kernel's part is only the interrupts that happen to come. */
	EXPECT_LT(count_spin(set, PASSES), SPUN / 4);
	CALL(set_domain(set, PAPI_DOM_ALL));
	EXPECT_GT(count_syscalls(set), LEAST_IN_KERNEL);
	EXPECT_GE(count_spin(set, PASSES), SPUN);
	CALL(PAPI_get_opt(PAPI_DOMAIN, &option));
	EXPECT_EQ(PAPI_get_component_info(0)->available_domains,
		  option.domain.domain);
	EXPECT_EQ(PAPI_EINVAL_DOM, set_domain(set, 0));
	EXPECT_EQ(PAPI_EINVAL_DOM, set_domain(set, PAPI_DOM_OTHER));
}

TEST(the_default_domain_is_for_later_sets_and_outlasts_shutdown)
{
	int earlier = SET_OF(PAPI_TOT_INS);

	REQUIRE_ROOT();
	EXPECT_EQ(PAPI_EINVAL, PAPI_set_domain(16));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_set_cmp_domain(PAPI_DOM_USER, 5));
	CALL(PAPI_set_domain(PAPI_DOM_KERNEL));
	EXPECT_EQ(PAPI_DOM_KERNEL, PAPI_get_component_info(0)->default_domain);
	EXPECT_COUNT(COUNT_INSTRUCTIONS, IN_USER_MODE, CALL_OVERHEAD,
		     count_syscalls(earlier));
	PAPI_shutdown();
	EXPECT_GT(count_syscalls(SET_OF(PAPI_TOT_INS)), LEAST_IN_KERNEL);
}

TEST(without_privilege_all_domains_means_user_mode)
{
	int set;

	REQUIRE_GUEST("a user of the device's group");
	become_member();
	init();
	EXPECT_EQ(PAPI_DOM_USER, PAPI_get_component_info(0)->available_domains);
	EXPECT_REFUSAL(PAPI_ENOSUPP, "CAP_PERFMON",
		       PAPI_set_domain(PAPI_DOM_KERNEL));
	EXPECT_EQ(PAPI_OK, PAPI_set_domain(PAPI_DOM_ALL));
	set = SET_OF(PAPI_TOT_INS);
	EXPECT_REFUSAL(PAPI_EINVAL_DOM, "allow_kernel",
		       set_domain(set, PAPI_DOM_KERNEL));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, IN_USER_MODE, CALL_OVERHEAD,
		     count_syscalls(set));
}

TEST(a_set_keeps_the_right_to_kernel_mode_that_its_first_start_had)
{
	int early = SET_OF(PAPI_TOT_INS), late = SET_OF(PAPI_TOT_INS);

	REQUIRE_GUEST("a user of the device's group");
	CALL(set_domain(early, PAPI_DOM_ALL));
	CALL(set_domain(late, PAPI_DOM_ALL));
	count_syscalls(early);
	become_member();
	EXPECT_GT(count_syscalls(early), LEAST_IN_KERNEL);
	EXPECT_REFUSAL(PAPI_EPERM, "CAP_PERFMON", PAPI_start(late));
	EXPECT_EQ(PAPI_STOPPED, state_of(late));
	CALL(set_domain(late, PAPI_DOM_USER));
	EXPECT_COUNT(COUNT_INSTRUCTIONS, IN_USER_MODE, CALL_OVERHEAD,
		     count_syscalls(late));
	EXPECT_GT(count_syscalls(early), LEAST_IN_KERNEL);
}

TEST(the_processor_is_component_zero_under_both_names)
{
	const PAPI_component_info_t *cpu;

	EXPECT_EQ(4, PAPI_num_components());
	EXPECT_EQ(0, PAPI_get_component_index("perf_event"));
	EXPECT_EQ(0, PAPI_get_component_index("pmuctr"));
	EXPECT_EQ(1, PAPI_get_component_index("sysdetect"));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_get_component_index("cuda"));
	EXPECT_EQ(PAPI_ENOCMP, PAPI_disable_component(PAPI_ENOCMP));
	init();
	EXPECT_EQ(NULL, PAPI_get_component_info(4));
	cpu = PAPI_get_component_info(0);
	EXPECT_EQ(0, cpu->disabled);
	EXPECT_EQ(PAPI_num_hwctrs(), cpu->num_cntrs);
	EXPECT_GE(cpu->num_preset_events, 2);
	EXPECT_TRUE(cpu->fast_counter_read && cpu->attach && cpu->inherit &&
		    cpu->cpu);
	EXPECT_EQ(PAPI_ENOINIT, PAPI_disable_component(0));
}

TEST(a_disabled_component_leaves_the_device_alone)
{
	EXPECT_EQ(PAPI_OK, PAPI_disable_component_by_name("perf_event"));
	EXPECT_EQ(PAPI_OK, PAPI_disable_component(1));
	EXPECT_REFUSAL(PAPI_ECMP_DISABLED, "PAPI_disable_component",
		       PAPI_add_event(empty_set(), PAPI_TOT_INS));
	EXPECT_NE(0, PAPI_get_component_info(0)->disabled);
	EXPECT_NE(0, PAPI_get_component_info(1)->disabled);
	EXPECT_EQ(-1, find_descriptor());
}

TEST(an_outsider_is_told_to_join_the_group)
{
	REQUIRE_GUEST("a user outside the device's group");
	become_outsider();
	EXPECT_REFUSAL(PAPI_ECMP_DISABLED, "usermod -aG pmuctr",
		       PAPI_add_event(empty_set(), PAPI_TOT_INS));
	EXPECT_EQ(PAPI_EPERM, PAPI_get_component_info(0)->disabled);
}

TEST_HARNESS_MAIN
