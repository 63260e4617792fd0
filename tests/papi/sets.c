// SPDX-License-Identifier: GPL-2.0
#include "sets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tasks.h"
#include "workloads.h"

#define DEVICE "/dev/pmuctr"

void report_call(int result, const char *file, int line, const char *call)
{
	fprintf(stderr, "# %s:%d: %s gave %d: %s\n", file, line, call, result,
		pmuctr_last_error());
	abort();
}

bool text_has(const char *text, const char *words)
{
	if (strstr(text, words))
		return true;
	fprintf(stderr, "# \"%s\" is missing from \"%s\"\n", words, text);
	return false;
}

bool reason_has(const char *words)
{
	return text_has(pmuctr_last_error(), words);
}

static int new_set(void)
{
	int set = PAPI_NULL;

	if (!PAPI_is_initialized())
		MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
	CALL(PAPI_create_eventset(&set));
	return set;
}

int empty_set(void)
{
	int set = new_set();

	CALL(PAPI_assign_eventset_component(set, 0));
	return set;
}

int set_of(const int *events)
{
	int set = new_set();

	for (; *events; events++)
		CALL(PAPI_add_event(set, *events));
	return set;
}

void destroy_set(int set)
{
	CALL(PAPI_cleanup_eventset(set));
	CALL(PAPI_destroy_eventset(&set));
}

int add_raw_events(int set, int most)
{
	char name[32];
	int count;

	for (count = 0; count < most; count++) {
#ifndef __x86_64__
		/* Numbers that the architecture leaves to each core. */
		snprintf(name, sizeof(name), "r%x", 0x3ff - count);
#else
		/* Cycles in which at least so many instructions retire. */
		snprintf(name, sizeof(name), "r%x0000c0", 1 + count);
#endif
		if (PAPI_add_named_event(set, name))
			break;
	}
	return count;
}

int set_domain(int set, int domain)
{
	PAPI_option_t option = { .domain = { .eventset = set,
					     .domain = domain } };

	return PAPI_set_opt(PAPI_DOMAIN, &option);
}

int set_inherit(int set)
{
	PAPI_option_t option = { .inherit = { set, PAPI_INHERIT_ALL } };

	return PAPI_set_opt(PAPI_INHERIT, &option);
}

int set_cpu(int set, int cpu)
{
	PAPI_option_t option = { .cpu = { set, cpu } };

	return PAPI_set_opt(PAPI_CPU_ATTACH, &option);
}

int state_of(int set)
{
	int state;

	CALL(PAPI_state(set, &state));
	return state;
}

long long value_of(int set)
{
	long long value;

	CALL(PAPI_read(set, &value));
	return value;
}

long long count_spin(int set, uint64_t passes)
{
	long long value;

	CALL(PAPI_start(set));
	workload_spin(passes);
	CALL(PAPI_stop(set, &value));
	return value;
}

bool is_disabled_because(const char *words)
{
	int set = empty_set();
	const PAPI_component_info_t *cpu = PAPI_get_component_info(0);
	long long real = PAPI_get_real_nsec(), spent = PAPI_get_virt_nsec();

	workload_spin(PASSES);
	return PAPI_get_real_nsec() > real && PAPI_get_virt_nsec() > spent &&
	       cpu->disabled && text_has(cpu->disabled_reason, words) &&
	       PAPI_num_hwctrs() == 0 &&
	       PAPI_add_event(set, PAPI_TOT_INS) == PAPI_ECMP_DISABLED &&
	       reason_has(words) &&
	       PAPI_attach(set, gettid()) == PAPI_ECMP_DISABLED;
}

pthread_t start_thread(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	MUST(!pthread_create(&thread, NULL, function, argument));
	return thread;
}

void *join_thread(pthread_t thread)
{
	void *result;

	MUST(!pthread_join(thread, &result));
	return result;
}

int find_descriptor(void)
{
	for (int fd = 0; fd < 64; fd++) {
		char path[32], target[32] = "";

		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
		if (readlink(path, target, sizeof(target) - 1) > 0 &&
		    !strcmp(target, DEVICE))
			return fd;
	}
	return -1;
}

int count_pages(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[512];
	int count = 0;

	MUST(maps);
	while (fgets(line, sizeof(line), maps))
		count += strstr(line, DEVICE) != NULL;
	fclose(maps);
	return count;
}
