// SPDX-License-Identifier: GPL-2.0
#include "sampling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "machine.h"
#include "tasks.h"
#include "workloads.h"

/* Arm and RISC-V: the emulator gives the four sources eight numbers each. */
#define ALIASES 0x3e0
#define ALIAS_COUNT 32

/* x86: at most one event happens in an emulated cycle. */
#define X86_INVERT (1U << 23)
#define X86_AT_LEAST(events) ((unsigned int)(events) << 24)

static int new_set(void)
{
	int set = PAPI_NULL;

	MUST(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
	MUST(PAPI_create_eventset(&set) == PAPI_OK);
	return set;
}

int set_with_event(int code)
{
	int set = new_set();

	MUST(PAPI_add_event(set, code) == PAPI_OK);
	return set;
}

void spin_instructions(uint64_t count)
{
	workload_spin(count / SPIN_INSTRUCTIONS);
}

/* Each source has 3 encodings on x86; the rest are cycles with fewer than n. */
static enum source source_of(int index)
{
	return !machine_is_x86() || index < 3 * SOURCES ? index % SOURCES :
							  INSTRUCTIONS;
}

void name_event(int index, char *name, size_t size)
{
	static const unsigned int intel[] = { 0xc0, 0xc4, 0x81d0, 0x82d0 };
	static const unsigned int amd[] = { 0xc0, 0xc2, 0x0129, 0x0229 };
	int variant = index / SOURCES;
	unsigned int code;

	if (!machine_is_x86()) {
		snprintf(name, size, "r%x%s", ALIASES + index % ALIAS_COUNT,
			 index < ALIAS_COUNT ? "" : ":u=1:k=0");
		return;
	}
	code = (strstr(machine_name(), "amd") ? amd : intel)[index % SOURCES];
	if (variant == 1)
		code |= X86_AT_LEAST(1);
	else if (variant > 2)
		code |= X86_AT_LEAST(variant) | X86_INVERT;
	snprintf(name, size, "r%x%s", code, variant == 2 ? ":u=1:k=0" : "");
}

int multiplexed_set(int count)
{
	int set = new_set();

	MUST(PAPI_multiplex_init() == PAPI_OK);
	MUST(PAPI_assign_eventset_component(set, 0) == PAPI_OK);
	MUST(PAPI_set_multiplex(set) == PAPI_OK);
	for (int i = 0; i < count; i++) {
		char name[PAPI_MIN_STR_LEN];

		name_event(i, name, sizeof(name));
		MUST(PAPI_add_named_event(set, name) == PAPI_OK);
	}
	return set;
}

void define_events(const char *text)
{
	int file = memfd_create("events", 0);
	char path[32];

	MUST(write(file, text, strlen(text)) == strlen(text));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	MUST(!setenv("PAPI_USER_EVENTS_FILE", path, 1));
}

bool is_near(long long value, long long truth, double tolerance)
{
	double error = (double)value / (double)truth - 1;

	fprintf(stderr, "# %lld for %lld: %+.3f%%\n", value, truth,
		100 * error);
	return fabs(error) <= tolerance;
}

/* How often event @index happens in a pass of workload_mixed(). */
static int mixed_rate(int index)
{
	static const int rates[] = { MIXED_INSTRUCTIONS, MIXED_BRANCHES,
				     MIXED_LOADS, MIXED_STORES };

	return rates[source_of(index)];
}

bool mixed_values_match(const long long *values, int count, uint64_t passes,
			double tolerance)
{
	double worst = 0;
	int worst_index = 0;

	for (int i = 0; i < count; i++) {
		double error = (double)values[i] / passes / mixed_rate(i) - 1;

		if (fabs(error) > fabs(worst)) {
			worst = error;
			worst_index = i;
		}
	}
	fprintf(stderr, "# worst of %d events: %+.3f%%, at event %d\n", count,
		100 * worst, worst_index);
	return fabs(worst) <= tolerance;
}

bool estimates_own_work(uint64_t passes, double tolerance)
{
	long long values[MANY_EVENTS];
	int set = multiplexed_set(MANY_EVENTS);

	MUST(PAPI_start(set) == PAPI_OK);
	workload_mixed(passes);
	MUST(PAPI_stop(set, values) == PAPI_OK);
	return mixed_values_match(values, MANY_EVENTS, passes, tolerance);
}
